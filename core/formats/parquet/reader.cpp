#include "core/formats/astropy_yaml.h"
#include "core/formats/import.h"
#include "core/formats/parquet/helper.h"
#include "core/formats/parquet/parquet.h"
#include "core/formats/parquet/wire.h"
#include "core/formats/votable/votable.h"

namespace milliard::parquet {
namespace {

/// Part of the cache's keys: raise it when a file would be read differently.
constexpr int readerVersion = 1;

/// Takes the units that astropy and VOParquet keep in the file's metadata, and drops what is only for programs.
std::vector<std::string> readMetadata(TableInfo& table) {
    std::vector<std::string> warnings;
    for (HeaderEntry& entry : std::exchange(table.header, {})) {
        try {
            if (entry.key == "table_meta_yaml") {
                adoptLabels(table, parseAstropyYaml(entry.value, "astropy's metadata").table);
            } else if (entry.key == "IVOA.VOTable-Parquet.content") {
                const std::vector<TableInfo> described = votable::describeTables(entry.value);
                adoptLabels(table, described.empty() ? TableInfo() : described.front());
            } else if (entry.key == "description") {
                table.description = std::move(entry.value);
            } else if (entry.key != "pandas" && entry.key.find("::") == std::string::npos &&
                       !entry.key.starts_with("ARROW:")) {
                table.header.push_back(std::move(entry));
            }
        } catch (const Error& error) {
            warnings.push_back(fmt::format("units and descriptions are not read: {}", error.what()));
        }
    }
    return warnings;
}

void append(const WireColumn& stored, const ColumnInfo& column, ColumnAppender& appender) {
    ChunkBuffer buffer;
    Chunk values{column.type, stored.nulls.size(), stored.values.data(),
                 isFloat(column.type) ? nullptr : stored.nulls.data()};
    if (column.type == DataType::String) {
        const std::span<std::string_view> texts = buffer.values<std::string_view>(values.size);
        for (std::size_t index = 0; index < texts.size(); ++index) {
            texts[index] = {stored.values.data() + stored.bounds[index],
                            stored.values.data() + stored.bounds[index + 1]};
        }
        values.data = texts.data();
    }
    if (!column.isArray()) {
        appender.append(values);
        return;
    }
    ColumnBuilder cells(column);
    std::size_t first = 0;
    for (const std::uint64_t length : stored.lengths) {
        cells.addAll(values.part(std::exchange(first, first + length), length));
        cells.endCell();
    }
    appender.append(cells.chunk());
}

void importFile(const Input& input, const Progress& progress, CacheWriter& entry) {
    const std::string context = "cannot read " + input.name();
    Helper helper("read", input.contents(Input::Keep::InCache, progress)->absolutePath(), context, progress);
    auto pipe = std::bind_front(&Helper::receive, &helper);
    std::uint64_t version = 0;
    transfer(pipe, version);
    if (version != wireVersion) {
        fail("{}: milliard-parquet belongs to another version of Milliard", context);
    }
    TableInfo table;
    transfer(pipe, table);
    std::vector<std::string> warnings = readMetadata(table);
    const std::int64_t promised = std::exchange(table.rows, 0);
    // A footer can promise any number.
    std::vector<ColumnAppender> appenders =
        entry.appenders(table.columns, std::min<std::int64_t>(promised, std::ssize(input.file()->bytes())));
    WireBatch batch;
    for (transfer(pipe, batch); batch.rows > 0; transfer(pipe, batch)) {
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            append(batch.columns.at(index), table.columns[index], appenders[index]);
        }
        table.rows += static_cast<std::int64_t>(batch.rows);
        progress.report(static_cast<double>(table.rows) / static_cast<double>(std::max(promised, table.rows)));
    }
    helper.finish();
    if (table.rows != promised) {
        fail("{}: it is damaged: it has {} rows, and its footer says {}", context, table.rows, promised);
    }
    entry.addTable(std::move(table), appenders, std::move(warnings));
}

class ParquetReader : public Reader {
public:
    FormatInfo info() const override { return {"Parquet", {".parquet", ".pq", ".parq"}}; }

    /// What follows the magic is Thrift, and no text.
    bool recognises(std::string_view start) const override {
        return start.starts_with("PAR1\x15") || (start.starts_with("PAR1") && start.ends_with("PAR1"));
    }

    std::vector<TableEntry> tables(const Input& input, const ReadContext& context) const override {
        const Digest key = input.file()->fingerprint().with("parquet").with(readerVersion);
        return asEntries(
            importOnce(*input.file(), key, [&](CacheWriter& entry) { importFile(input, context.progress, entry); }));
    }
};

} // namespace

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<ParquetReader>();
}

} // namespace milliard::parquet
