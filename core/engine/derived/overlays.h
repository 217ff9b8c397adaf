#pragma once

#include "core/expr/step.h"
#include "core/table/table.h"
#include "core/table/value.h"

namespace milliard {

// Columns that lie over another, and show its values wherever they have none of their own.

/// `value` is null, or as valueAt() would give it for `type`.
ColumnPtr withCell(ColumnPtr beneath, DataType type, std::int64_t row, Value value);

/// `value` where `condition` is true, if there is one. Both are steps on `table`. Numbers are cast to `type`.
ColumnPtr withValues(ColumnPtr beneath, DataType type, const Table& table, StepPtr value, StepPtr condition);

/// Any number of null rows after the `rows` that it has.
ColumnPtr withNullRows(const ColumnPtr& beneath, const ColumnInfo& column, std::int64_t rows);

/// What it takes to read a column, counted in plain columns. Overlays that each read several others multiply it.
std::size_t readingCost(const Column& column);

} // namespace milliard
