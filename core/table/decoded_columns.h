#pragma once

#include "core/table/mapped_columns.h"

// Columns that give meaning to the stored values of another column.
namespace milliard {

/// Null where `mask`, a column of as many bools, is true.
ColumnPtr masked(ColumnPtr values, ColumnPtr mask);

/// Integers or times that are null where they equal `marker`.
ColumnPtr withNullMarker(ColumnPtr values, std::int64_t marker);

/// `zero + scale * value` as float64.
ColumnPtr scaled(ColumnPtr values, double scale, double zero);

/// `zero + scale * value` for integers and times, in 64 bits; null where that overflows.
ColumnPtr scaledExactly(ColumnPtr values, std::int64_t scale, std::int64_t zero);

/// Integers shifted by half their range into `type`, which has their width and the other signedness.
ColumnPtr withSignBitFlipped(ColumnPtr values, DataType type);

/// The rows of `dictionary`, which has `entries` scalars, that the integers of `codes` point to. A negative code is
/// null. `place` names the column in the error for a code that is too large.
ColumnPtr lookedUp(ColumnPtr codes, ColumnPtr dictionary, std::uint32_t entries, std::string place);

} // namespace milliard
