#pragma once

#include "core/table/table.h"

// Columns that are put together from others.
namespace milliard {

struct ColumnPart {
    ColumnPtr column;
    std::int64_t rows = 0;
};

/// The parts one after another. All give `valuesPerRow` values of `type`.
ColumnPtr concatenated(std::vector<ColumnPart> parts, DataType type, std::size_t valuesPerRow);

/// Cells of `from` values, filled up with nulls to `to`.
ColumnPtr padded(ColumnPtr cells, std::size_t from, std::size_t to);

/// The value at `place` in each cell of `valuesPerRow`.
ColumnPtr elementOf(ColumnPtr cells, std::size_t valuesPerRow, std::size_t place);

/// The one value of `value`, in every row.
ColumnPtr repeated(const Chunk& value);

ColumnPtr allNull(DataType type, std::size_t valuesPerRow);

} // namespace milliard
