#pragma once

#include "core/table/mapped_columns.h"

// The kinds of cell that only FITS has.
namespace milliard::fits {

/// Bools from bytes that are T, F, or anything else for null.
ColumnPtr logicals(ColumnPtr letters);

/// Bools from `layout.valuesPerRow` bits a row, highest first. Without a stride, rows do not start at whole bytes.
ColumnPtr mappedBits(MappedFilePtr file, const CellLayout& layout);

/// The cells of a variable-length column.
struct HeapCells {
    MappedFilePtr file;
    std::string_view heap;
    /// For each row, the number of elements and their offset in the heap, as uint32 or uint64.
    ColumnPtr descriptors;
    std::uint64_t bitsPerElement = 8;
    /// For errors.
    std::string place;

    struct Cell {
        std::uint64_t elements;
        std::string_view bytes;
    };
    /// Throws Error for one that lies outside the heap.
    std::vector<Cell> read(RowRange rows) const;
    std::uint64_t findLongest(std::int64_t rows) const;
};

ColumnPtr heapText(HeapCells cells);

/// Big-endian numbers of `type`, or bits if that is Bool, filled up with nulls to `length` values a row.
ColumnPtr heapNumbers(HeapCells cells, DataType type, std::size_t length);

} // namespace milliard::fits
