#pragma once

#include "core/analysis/resources.h"
#include "core/binning/grid.h"
#include "core/table/column_appender.h"

namespace milliard {

/// The column that a statistic makes in a table of groups, without its name. Throws Error.
ColumnInfo describeStatistic(const Statistic& statistic, const TableInfo& table);

/// Appends a row for each combination of the keys, in their order: the keys, and then the statistics. Returns how many.
std::int64_t groupRows(const ChosenRows& rows, const std::vector<Expression>& keys,
                       const std::vector<Statistic>& statistics, std::span<ColumnAppender> to,
                       const Resources& resources, const Progress& progress);

} // namespace milliard
