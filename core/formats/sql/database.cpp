#include "core/formats/sql/database.h"

#include "core/formats/csv/cell_text.h"
#include "core/formats/csv/importer.h"
#include "core/formats/import.h"
#include "core/formats/sql/connection.h"
#include "core/formats/time_text.h"

#include <QRegularExpression>
#include <QSqlField>
#include <QSqlRecord>

#include <fmt/format.h>

#include <random>

// A result is spooled as text and imported like a file of it. That keeps every digit, which Qt's own types for decimals
// and times would not, and gives SQLite's columns, which can hold anything, the type of all their values.
namespace milliard::sql {
namespace {

/// Part of the cache's keys: raise it when a table would be read differently.
constexpr int readerVersion = 1;

const csv::Dialect spoolDialect{',', true};

csv::ColumnPlan postgresqlColumn(QString type) {
    static const QMap<QString, DataType> types{{"boolean", DataType::Bool},
                                               {"smallint", DataType::Int16},
                                               {"integer", DataType::Int32},
                                               {"bigint", DataType::Int64},
                                               {"real", DataType::Float32},
                                               {"double precision", DataType::Float64},
                                               {"numeric", DataType::Float64},
                                               {"date", DataType::Time},
                                               {"timestamp without time zone", DataType::Time},
                                               {"timestamp with time zone", DataType::Time}};
    // Whether decimals are whole shows only in their values.
    csv::ColumnPlan column{.declared = type == "numeric" ? csv::Declared::Not : csv::Declared::ByFile};
    column.info.isRagged = type.endsWith("[]");
    column.info.type = types.value(type.remove("[]"), DataType::String);
    if (column.info.isRagged) {
        column.info.shape = {1};
        column.info.type = column.info.type == DataType::Time ? DataType::String : column.info.type;
    }
    return column;
}

/// Declares the columns of `statement`, and returns one that gives the same rows as text.
QString asPostgresqlText(Connection& connection, const QString& statement, std::vector<csv::ColumnPlan>& columns) {
    const QSqlRecord record = connection.run("SELECT * FROM (" + statement + "\n) AS q LIMIT 0").record();
    QStringList aliases;
    QStringList types;
    for (int index = 0; index < record.count(); ++index) {
        aliases << QString("c%1").arg(index);
        types << QString("pg_typeof(%1)::text").arg(aliases.back());
    }
    const QString from = " FROM (" + statement + "\n) AS q(" + aliases.join(", ") + ")";
    QSqlQuery described = connection.run("SELECT " + types.join(", ") + " FROM (SELECT 1) AS one LEFT JOIN (SELECT *" +
                                         from + " LIMIT 0) AS q ON true");
    connection.next(described);
    QStringList texts;
    for (int index = 0; index < record.count(); ++index) {
        ColumnInfo& column = columns.emplace_back(postgresqlColumn(described.value(index).toString())).info;
        column.name = record.fieldName(index).toStdString();
        texts << QString(column.isRagged && column.type == DataType::String ? "to_json(%1::text[])::text" : "%1::text")
                     .arg(aliases[index]);
    }
    return "SELECT " + texts.join(", ") + from;
}

/// Appends `value`, which is not null, and returns the type that it has.
DataType appendValue(std::string& line, const QVariant& value) {
    switch (value.typeId()) {
    case QMetaType::Double:
        fmt::format_to(std::back_inserter(line), "{:#}", value.toDouble());
        return DataType::Float64;
    case QMetaType::QByteArray:
        csv::appendTextCell(line, value.toByteArray().toHex().toStdString(), spoolDialect, true);
        return DataType::String;
    case QMetaType::QString:
    case QMetaType::QDate:
    case QMetaType::QTime:
    case QMetaType::QDateTime: {
        const std::string text = value.toString().toStdString();
        csv::appendTextCell(line, text, spoolDialect, true);
        return parseTime(text) ? DataType::Time : DataType::String;
    }
    default:
        line += value.toString().toStdString();
        return DataType::Int64;
    }
}

/// Returns for each column whether it holds text and nothing else.
std::vector<bool> spoolRows(Connection& connection, QSqlQuery& query, OutputFile& file, const Progress& progress) {
    const auto width = static_cast<std::size_t>(query.record().count());
    std::vector<bool> hasText(width);
    std::vector<bool> hasNumbers(width);
    std::string lines = fmt::format("{}\n", fmt::join(std::vector<char>(width, 'c'), ","));
    while (connection.next(query)) {
        for (std::size_t index = 0; index < width; ++index) {
            if (const QVariant value = query.value(static_cast<int>(index)); !value.isNull()) {
                const DataType type = appendValue(lines, value);
                hasText[index] = hasText[index] || type == DataType::String;
                hasNumbers[index] = hasNumbers[index] || type == DataType::Int64 || type == DataType::Float64;
            } else if (width == 1) {
                lines += "\"\"";
            }
            lines += index + 1 < width ? ',' : '\n';
        }
        if (lines.size() >= std::size_t{1} << 18) {
            file.append(std::exchange(lines, {}));
            // How many rows there are is not known, so the bar only shows that they are coming.
            progress.report(1 - 1e8 / (1e8 + static_cast<double>(file.appendedBytes())));
        }
    }
    file.append(lines);
    for (std::size_t index = 0; index < width; ++index) {
        hasText[index] = hasText[index] && !hasNumbers[index];
    }
    return hasText;
}

void importResult(const Source& source, const QString& statement, const ReadContext& context, CacheWriter& entry) {
    Connection connection(source, context.progress.stopToken());
    csv::Section section{.dialect = spoolDialect};
    QSqlQuery query = connection.run(
        connection.isPostgresql() ? asPostgresqlText(connection, statement, section.columns) : statement);
    const QSqlRecord record = query.record();
    PendingEntry spool("rows", 0);

    const std::vector<bool> isText = spoolRows(connection, query, spool.file(), context.progress.part(0, 0.9));
    for (auto index = static_cast<int>(section.columns.size()); index < record.count(); ++index) {
        const int declared = record.field(index).metaType().id();
        const bool isBool = declared == QMetaType::Bool;
        // ODBC gives decimals as text, so that they keep their digits.
        const bool isString =
            isText[static_cast<std::size_t>(index)] && declared != QMetaType::Double && declared != QMetaType::LongLong;
        section.columns.push_back({{record.fieldName(index).toStdString(), isBool ? DataType::Bool : DataType::String},
                                   isBool || isString ? csv::Declared::ByFile : csv::Declared::Not});
    }
    const MappedFilePtr text = spool.mapSoFar();
    const std::string name = source.name();
    // With the names in line 0, the lines in messages are the rows' numbers.
    section.text = {text->bytes(), name};
    section.start.line = 0;
    csv::importSection(*text, section, {context.executor, context.progress.part(0.9, 1), context.options}, entry);
}

LoadedTable openResult(const Source& source, const QString& statement, const Executor& executor,
                       const Progress& progress) {
    const auto import = [&](CacheWriter& entry) {
        importResult(source, statement, {executor, progress, source.options}, entry);
    };
    // A query can ask for the time of day, and a server's rows can change unseen, so only a file's tables are kept.
    if (source.scheme() != "sqlite" || isQuery(source)) {
        std::random_device random;
        CacheWriter entry(Digest().with(random()).with(random()).with(random()).with(random()), 0);
        import(entry);
        return entry.useOnce().front();
    }
    const MappedFile file(sqliteFile(source));
    Digest key =
        file.fingerprint().with("sqlite").with(readerVersion).with(statement.toStdString()).with(source.options.text());
    std::error_code ignored;
    if (const std::string log = canonical(file.absolutePath(), ignored).string() + "-wal";
        std::filesystem::exists(log, ignored)) {
        const MappedFile changes(log);
        key = changes.bytes().empty() ? key : key.with(changes.fingerprint());
    }
    return importOnce(file, key, import).front();
}

class SqliteReader : public Reader {
public:
    FormatInfo info() const override { return {"SQLite", {".sqlite", ".sqlite3", ".db"}}; }

    bool recognises(std::string_view start) const override { return start.starts_with("SQLite format 3"); }

    std::vector<TableEntry> tables(const Input& input, const ReadContext& context) const override {
        const MappedFilePtr file = input.contents(Input::Keep::InCache, context.progress);
        const bool isCopy = input.isCompressed() || !Source{input.name()}.scheme().empty();
        return tablesAt({"sqlite:" + (isCopy ? file->absolutePath().string() : input.name())});
    }
};

} // namespace

bool isQuery(const Source& source) {
    static const QRegularExpression start(R"(^\s*(\(|--|/\*|(select|with|values)[\s(*]))",
                                          QRegularExpression::CaseInsensitiveOption);
    return source.isDatabase() && source.table && start.match(QString::fromStdString(*source.table)).hasMatch();
}

std::vector<TableEntry> tablesAt(const Source& source) {
    if (source.scheme() == "sqlite") {
        // For its error, which names the cause where SQLite's does not.
        const MappedFile file(sqliteFile(source));
    }
    if (isQuery(source)) {
        static const QRegularExpression end(R"([\s;]+$)");
        return {{"query", std::bind_front(openResult, source, QString::fromStdString(*source.table).remove(end))}};
    }
    std::vector<TableEntry> entries;
    for (const auto& [name, quoted] : Connection(source).relations()) {
        entries.push_back({name, std::bind_front(openResult, source, "SELECT * FROM " + quoted)});
    }
    return entries;
}

std::shared_ptr<const Reader> makeSqliteReader() {
    return std::make_shared<SqliteReader>();
}

} // namespace milliard::sql
