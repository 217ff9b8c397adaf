#include "core/formats/csv/sidecar.h"

#include "core/base/limits.h"
#include "core/table/mapped_file.h"
#include "core/table/output_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>

#include <algorithm>
#include <array>

namespace milliard::csv {
namespace {

/// In the order of DataType.
constexpr std::array<std::string_view, 13> datatypes{
    "boolean",     "byte",         "short", "int",    "long",   "unsignedByte", "unsignedShort",
    "unsignedInt", "unsignedLong", "float", "double", "string", "dateTime"};
constexpr std::string_view dateDatatype = "date";

constexpr QLatin1StringView sizeKey("dcat:byteSize");
constexpr QLatin1StringView descriptionKey("dc:description");
constexpr QLatin1StringView unitKey("schema:unitText");
constexpr QLatin1StringView ucdKey("http://www.ivoa.net/documents/UCD1+");

std::filesystem::path sidecarPath(std::filesystem::path csvFile) {
    return csvFile += "-metadata.json";
}

std::string textAt(const QJsonObject& object, QLatin1StringView key) {
    return object[key].toString().toStdString();
}

void putText(QJsonObject& object, QLatin1StringView key, std::string_view text) {
    if (!text.empty()) {
        object[key] = QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
    }
}

ColumnInfo columnFrom(const QJsonObject& object) {
    const std::string datatype = object["datatype"].toString().toStdString();
    const auto known = std::ranges::find(datatypes, datatype == dateDatatype ? datatypes.back() : datatype);
    return {.name = object["titles"].toString().toStdString(),
            .type = known != datatypes.end() ? static_cast<DataType>(known - datatypes.begin()) : DataType::String,
            .unit = textAt(object, unitKey),
            .ucd = textAt(object, ucdKey),
            .description = textAt(object, descriptionKey)};
}

QJsonObject objectFrom(const ColumnInfo& column) {
    const bool isDate = column.type == DataType::Time && column.timeUnit == TimeUnit::Day;
    QJsonObject object;
    putText(object, QLatin1StringView("titles"), column.name);
    putText(object, QLatin1StringView("datatype"),
            isDate ? dateDatatype : datatypes.at(static_cast<std::size_t>(column.type)));
    putText(object, unitKey, column.unit);
    putText(object, ucdKey, column.ucd);
    putText(object, descriptionKey, column.description);
    return object;
}

QJsonObject objectIn(std::string_view json) {
    return QJsonDocument::fromJson({json.data(), static_cast<qsizetype>(json.size())}).object();
}

std::unique_ptr<AtomicFile> pendingSidecar(const std::filesystem::path& csvFile, std::uint64_t csvBytes,
                                           QJsonObject root) {
    root["url"] = QString::fromLatin1(QUrl::toPercentEncoding(QString::fromStdString(csvFile.filename())));
    root[sizeKey] = static_cast<qint64>(csvBytes);
    auto pending = std::make_unique<AtomicFile>(sidecarPath(csvFile));
    OutputFile(pending->temporaryPath(), sidecarPath(csvFile)).append(QJsonDocument(root).toJson().toStdString());
    return pending;
}

} // namespace

void Sidecar::describe(Section& section) const {
    if (!warning.empty()) {
        section.warnings.push_back(warning);
    }
    if (columns.empty() || section.dialect) {
        return;
    }
    section.dialect = Dialect{separator};
    section.table.description = description;
    for (const ColumnInfo& column : columns) {
        section.columns.push_back({column, Declared::ByFile});
    }
}

Sidecar readSidecar(const MappedFile& csvFile) {
    const std::filesystem::path path = sidecarPath(csvFile.absolutePath());
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        return {};
    }
    const MappedFile file(path);
    const std::string_view json = file.bytes().substr(0, limits::cellBytes);
    const QJsonObject root = objectIn(json);
    Sidecar sidecar{.digest = Digest().with(json)};
    if (root[sizeKey].toInteger(-1) != std::ssize(csvFile.bytes())) {
        sidecar.warning =
            "the types and units in " + path.filename().string() +
            " were not used, because it was not written for the file as it is now; delete it if they no longer apply";
        return sidecar;
    }
    sidecar.description = textAt(root, descriptionKey);
    sidecar.separator = root["dialect"]["delimiter"] == "\t" ? '\t' : ',';
    const QJsonArray columns = root["tableSchema"]["columns"].toArray();
    for (const auto& column : columns) {
        sidecar.columns.push_back(columnFrom(column.toObject()));
    }
    return sidecar;
}

void writeSidecar(const std::filesystem::path& csvFile, std::uint64_t csvBytes, const TableInfo& table,
                  char separator) {
    QJsonArray columns;
    for (const ColumnInfo& column : table.columns) {
        columns.append(objectFrom(column));
    }

    QJsonObject root{{"@context", "http://www.w3.org/ns/csvw"},

                     {"dialect", QJsonObject{{"delimiter", QString(QLatin1Char(separator))}}},
                     {"tableSchema", QJsonObject{{"columns", columns}}}};
    putText(root, descriptionKey, table.description);

    pendingSidecar(csvFile, csvBytes, root)->commit();
}

std::unique_ptr<AtomicFile> copySidecar(const std::filesystem::path& fromCsv, const std::filesystem::path& toCsv,
                                        std::uint64_t csvBytes) {
    if (!std::filesystem::exists(sidecarPath(fromCsv))) {
        return nullptr;
    }
    return pendingSidecar(toCsv, csvBytes, objectIn(MappedFile(sidecarPath(fromCsv)).bytes()));
}

void removeSidecar(const std::filesystem::path& csvFile) {
    std::error_code ignored;
    std::filesystem::remove(sidecarPath(csvFile), ignored);
}

} // namespace milliard::csv
