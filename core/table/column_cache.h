#pragma once

#include "core/table/cache_entry.h"
#include "core/table/column_writer.h"
#include "core/table/table.h"

// Columns that cannot be mapped where they lie are decoded once into a cache entry, and mapped from there. A key should
// hold the source's fingerprint and the version of the code that decodes it.
namespace milliard {

/// What an entry holds, which must be known before it is filled.
struct CacheContents {
    std::int64_t rows = 0;
    /// Room for nulls is made where `mayHoldNulls` is set.
    std::vector<ColumnInfo> columns;
    /// For each column, the length of all its strings together.
    std::vector<std::uint64_t> textBytes;
    /// What decoding had to say, so that every opening says it.
    std::vector<std::string> warnings;
};

struct LoadedTable {
    Table table;
    std::vector<std::string> warnings;
};

/// Nothing if the entry is missing or damaged.
std::optional<LoadedTable> findInCache(const Digest& key);

/// Builds one entry, which others see only once it is whole.
class CacheWriter {
public:
    CacheWriter(const Digest& key, CacheContents contents);

    /// For any thread.
    ColumnWriter column(std::size_t index, ColumnPosition start = {}) const;

    LoadedTable commit();

private:
    CacheContents m_contents;
    std::vector<ColumnExtents> m_extents;
    std::optional<PendingEntry> m_entry;
};

} // namespace milliard
