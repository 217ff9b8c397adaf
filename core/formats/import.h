#pragma once

#include "core/formats/format.h"
#include "core/table/column_builder.h"

// For formats that cannot be mapped, and go through the column cache.
namespace milliard {

/// The tables that `import` adds to the cache entry `key` from `file`, unless it has done so before.
std::vector<LoadedTable> importOnce(const MappedFile& file, const Digest& key,
                                    const std::function<void(CacheWriter&)>& import);

std::vector<TableEntry> asEntries(std::vector<LoadedTable> tables);

/// Takes a table row by row to a cache entry.
class RowImport {
public:
    RowImport(CacheWriter& entry, const std::vector<ColumnInfo>& columns, std::int64_t expectedRows = 0);

    ColumnBuilder& column(std::size_t index) { return m_builders[index]; }
    /// Ends every cell of the row.
    void endRow();
    std::int64_t rows() const { return m_rows; }

    /// One for each column, with all the rows.
    std::vector<ColumnAppender> finish();

private:
    void flush();

    std::vector<ColumnBuilder> m_builders;
    std::vector<ColumnAppender> m_appenders;
    std::int64_t m_rows = 0;
};

} // namespace milliard
