#include "core/formats/import.h"

namespace milliard {

std::vector<LoadedTable> importOnce(const MappedFile& file, const Digest& key,
                                    const std::function<void(CacheWriter&)>& import) {
    std::optional<std::vector<LoadedTable>> tables = findInCache(key);
    if (!tables) {
        CacheWriter entry(key, 0);
        try {
            import(entry);
        } catch (const Error&) {
            // A file that is cut while it is parsed looks malformed, which would be the wrong thing to say.
            file.checkIntact();
            throw;
        }
        file.checkIntact();
        tables = entry.commit();
    }
    return std::move(*tables);
}

std::vector<TableEntry> asEntries(std::vector<LoadedTable> tables) {
    std::vector<TableEntry> entries;
    for (LoadedTable& loaded : tables) {
        std::string name = loaded.table.info.name;
        entries.push_back(
            {std::move(name), [loaded = std::move(loaded)](const Executor&, const Progress&) { return loaded; }});
    }
    return entries;
}

RowImport::RowImport(CacheWriter& entry, const std::vector<ColumnInfo>& columns, std::int64_t expectedRows)
    : m_builders(columns.begin(), columns.end()), m_appenders(entry.appenders(columns, expectedRows)) {}

void RowImport::endRow() {
    constexpr std::size_t batchBytes = std::size_t{4} << 20;
    std::size_t bytes = 0;
    for (ColumnBuilder& builder : m_builders) {
        builder.endCell();
        bytes += builder.bytes();
    }
    ++m_rows;
    if (bytes >= batchBytes) {
        flush();
    }
}

void RowImport::flush() {
    for (std::size_t index = 0; index < m_builders.size(); ++index) {
        m_appenders[index].append(m_builders[index].chunk());
        m_builders[index].clear();
    }
}

std::vector<ColumnAppender> RowImport::finish() {
    flush();
    return std::move(m_appenders);
}

} // namespace milliard
