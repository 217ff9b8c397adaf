#pragma once

#include "core/analysis/resources.h"
#include "core/table/column_appender.h"

namespace milliard {

/// Columns of one table on their way into another.
struct CopiedColumns {
    const Table& table;
    std::vector<StepPtr> steps;
    /// Fills in this table's row for each of the new table's from `first` on. It may be noRow.
    std::function<void(std::size_t first, std::span<std::uint64_t> rows)> listRows;
};

/// Appends `rows` rows to an appender for each step. It takes a few columns at a time, so that what it reads at random
/// stays in memory though the table may not.
void copyRows(const CopiedColumns& from, std::size_t rows, std::span<ColumnAppender> to, const Resources& resources,
              const Progress& progress);

} // namespace milliard
