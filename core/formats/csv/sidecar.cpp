#include "core/formats/csv/sidecar.h"

#include "core/base/limits.h"
#include "core/formats/json_text.h"
#include "core/table/mapped_file.h"
#include "core/table/output_file.h"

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

constexpr std::string_view sizeKey = "dcat:byteSize";
constexpr std::string_view descriptionKey = "dc:description";
constexpr std::string_view unitKey = "schema:unitText";
constexpr std::string_view ucdKey = "http://www.ivoa.net/documents/UCD1+";

std::filesystem::path sidecarPath(std::filesystem::path csvFile) {
    return csvFile += "-metadata.json";
}

void putText(nlohmann::json& object, std::string_view key, std::string_view text) {
    if (!text.empty()) {
        object[key] = text;
    }
}

ColumnInfo columnFrom(const nlohmann::json& object) {
    const std::string datatype = textMemberOf(object, "datatype");
    const auto known = std::ranges::find(datatypes, datatype == dateDatatype ? datatypes.back() : datatype);
    return {.name = textMemberOf(object, "titles"),
            .type = known != datatypes.end() ? static_cast<DataType>(known - datatypes.begin()) : DataType::String,
            .unit = textMemberOf(object, unitKey),
            .ucd = textMemberOf(object, ucdKey),
            .description = textMemberOf(object, descriptionKey)};
}

nlohmann::json objectFrom(const ColumnInfo& column) {
    const bool isDate = column.type == DataType::Time && column.timeUnit == TimeUnit::Day;
    nlohmann::json object;
    putText(object, "titles", column.name);
    putText(object, "datatype", isDate ? dateDatatype : datatypes.at(static_cast<std::size_t>(column.type)));
    putText(object, unitKey, column.unit);
    putText(object, ucdKey, column.ucd);
    putText(object, descriptionKey, column.description);
    return object;
}

std::unique_ptr<AtomicFile> pendingSidecar(const std::filesystem::path& csvFile, std::uint64_t csvBytes,
                                           nlohmann::json root) {
    root["url"] = QUrl::toPercentEncoding(QString::fromStdString(csvFile.filename())).toStdString();
    root[sizeKey] = csvBytes;
    auto pending = std::make_unique<AtomicFile>(sidecarPath(csvFile));
    OutputFile(pending->temporaryPath(), sidecarPath(csvFile)).append(jsonText(root, 4) + '\n');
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
    const nlohmann::json root = parsedJson(json);
    Sidecar sidecar{.digest = Digest().with(json)};
    if (memberOf(root, sizeKey) != csvFile.bytes().size()) {
        sidecar.warning =
            "the types and units in " + path.filename().string() +
            " were not used, because it was not written for the file as it is now; delete it if they no longer apply";
        return sidecar;
    }
    sidecar.description = textMemberOf(root, descriptionKey);
    sidecar.separator = textMemberOf(memberOf(root, "dialect"), "delimiter") == "\t" ? '\t' : ',';
    if (const nlohmann::json& columns = memberOf(memberOf(root, "tableSchema"), "columns"); columns.is_array()) {
        std::transform(columns.begin(), columns.end(), std::back_inserter(sidecar.columns), columnFrom);
    }
    return sidecar;
}

void writeSidecar(const std::filesystem::path& csvFile, std::uint64_t csvBytes, const TableInfo& table,
                  char separator) {
    nlohmann::json columns = nlohmann::json::array();
    for (const ColumnInfo& column : table.columns) {
        columns.push_back(objectFrom(column));
    }

    nlohmann::json root{{"@context", "http://www.w3.org/ns/csvw"},
                        {"dialect", {{"delimiter", std::string(1, separator)}}},
                        {"tableSchema", {{"columns", columns}}}};
    putText(root, descriptionKey, table.description);

    pendingSidecar(csvFile, csvBytes, root)->commit();
}

std::unique_ptr<AtomicFile> copySidecar(const std::filesystem::path& fromCsv, const std::filesystem::path& toCsv,
                                        std::uint64_t csvBytes) {
    if (!std::filesystem::exists(sidecarPath(fromCsv))) {
        return nullptr;
    }
    const nlohmann::json root = parsedJson(MappedFile(sidecarPath(fromCsv)).bytes());
    return pendingSidecar(toCsv, csvBytes, root.is_object() ? root : nlohmann::json::object());
}

void removeSidecar(const std::filesystem::path& csvFile) {
    std::error_code ignored;
    std::filesystem::remove(sidecarPath(csvFile), ignored);
}

} // namespace milliard::csv
