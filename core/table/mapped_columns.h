#pragma once

#include "core/table/mapped_file.h"
#include "core/table/table.h"

// Columns that read straight from a mapping. Each function throws Error if the file is too short for its column.
namespace milliard {

/// Where a column's cells lie in a file. Nothing needs to be aligned.
struct CellLayout {
    std::uint64_t offset = 0;
    std::int64_t rows = 0;
    std::size_t valuesPerRow = 1;
    /// Bytes from one row to the next; 0 if they follow each other without a gap.
    std::size_t stride = 0;
    bool bigEndian = false;
};

/// Any type but String. Packed, aligned values in this machine's byte order are read without a copy.
ColumnPtr mappedNumbers(MappedFilePtr file, const CellLayout& layout, DataType type);

/// Strings of `width` bytes that end at their first NUL. Trailing blanks are padding, and a blank string is null.
ColumnPtr mappedPaddedText(MappedFilePtr file, const CellLayout& layout, std::size_t width);

/// Strings joined into `textBytes` bytes at `textOffset`. `bounds` holds an integer more than there are strings, and
/// string i runs from bounds[i] to bounds[i + 1].
ColumnPtr mappedJoinedText(MappedFilePtr file, std::uint64_t textOffset, std::uint64_t textBytes, ColumnPtr bounds,
                           std::size_t valuesPerRow = 1);

/// Bools that are true where a bitmap has a zero, lowest bit first: Arrow's validity bitmap as a mask.
ColumnPtr mappedZeroBits(MappedFilePtr file, std::uint64_t offset, std::int64_t rows);

/// Up to the first NUL, and without trailing blanks.
std::string_view withoutPadding(std::string_view text);

} // namespace milliard
