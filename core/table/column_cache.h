#pragma once

#include "core/table/cache_entry.h"
#include "core/table/column_appender.h"

// Tables that cannot be mapped where they lie are decoded once into a cache entry, and mapped from there. A key should
// hold the source's fingerprint and the version of the code that decodes it.
namespace milliard {

struct LoadedTable {
    Table table;
    /// What decoding had to say, so that every opening says it.
    std::vector<std::string> warnings;
};

/// Nothing if the entry is missing or damaged.
std::optional<std::vector<LoadedTable>> findInCache(const Digest& key);

/// Builds one entry, of any number of tables, which others see only once it is whole.
class CacheWriter {
public:
    /// Fails at once if the disk cannot hold `leastBytes`.
    CacheWriter(const Digest& key, std::uint64_t leastBytes);

    /// One of `columns` that are filled side by side, each perhaps on a thread of its own.
    ColumnAppender appender(const ColumnInfo& column, std::int64_t expectedRows, std::size_t columns);
    std::vector<ColumnAppender> appenders(const std::vector<ColumnInfo>& columns, std::int64_t expectedRows);

    /// There is an appender for each of the table's columns, with the table's rows unless it cannot be read.
    void addTable(TableInfo table, std::span<ColumnAppender> appenders, std::vector<std::string> warnings = {});
    /// For all tables so far.
    void addWarning(const std::string& warning);

    std::vector<LoadedTable> commit();
    /// Leaves no entry behind, for tables whose source may change unseen.
    std::vector<LoadedTable> useOnce();

    struct StoredTable {
        TableInfo info;
        std::vector<std::vector<Piece>> pieces;
        std::vector<std::string> warnings;
    };

private:
    void writeDirectory();

    Digest m_key;
    PendingEntry m_entry;
    FileSpace m_space;
    std::vector<StoredTable> m_tables;
};

} // namespace milliard
