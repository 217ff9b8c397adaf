#pragma once

#include "core/formats/row_source.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"
#include "core/table/table.h"

namespace milliard {

/// How a table differs from the one in its file. Both have the same columns, though perhaps under other names.
struct Changes {
    const TableInfo& before;
    const Table& after;
    /// For each column, runs of rows that hold all that differ or are new. None is longer than a chunk.
    std::vector<std::vector<RowRange>> runs;
    std::vector<HeaderEntry> removedEntries;
    std::vector<HeaderEntry> addedEntries;

    static Changes between(const Table& before, const Table& after, const Executor& executor, const Progress& progress);

    /// The first of them in words, such as "row 3 of x would be 1.5 and not 1.52"; empty if there is none that matters.
    std::string firstLoss(const Table& stored, const Progress& progress) const;

    /// Calls `write(rows, values)` for each run of a column.
    void forEachRun(std::size_t column, const Progress& progress,
                    const std::function<void(RowRange, const Chunk&)>& write) const;
};

/// Some columns of a table, as rows to write.
std::unique_ptr<RowSource> rowsOf(const Table& table, std::vector<std::size_t> columns);

} // namespace milliard
