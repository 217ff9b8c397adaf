#pragma once

#include "core/formats/fits/header.h"
#include "core/table/table.h"

// What the header says of a table's columns.
namespace milliard::fits {

/// One column of a binary table, as TFORM and TDIM give it.
struct Field {
    int number = 0;
    char letter = 0;
    /// Of a variable-length column: its elements, and how many a cell has at most if that is declared.
    char elementLetter = 0;
    std::optional<std::uint64_t> longest;
    std::int64_t repeat = 1;
    /// Fastest first. Empty unless TDIM is there and fits `repeat`.
    std::vector<std::int64_t> axes;

    /// Of its first cell from the start of the data, and from one cell to the next; 0 if they are packed.
    std::uint64_t offset = 0;
    std::size_t stride = 0;

    bool isVariable() const { return letter == 'P' || letter == 'Q'; }
    std::uint64_t bytes() const;
};

/// 0 for a letter that FITS does not know.
std::uint64_t bitsPerElement(char letter);

/// Of rows of `rowBytes`. `formStem` is TFORM, or ZFORM for a tile-compressed table.
std::vector<Field> parseFields(const Header& header, std::string_view formStem, std::uint64_t rowBytes);

/// Its name, unit, UCD and description.
ColumnInfo labelsOf(const Header& header, int number);

/// Applies TSCAL and TZERO to `stored`, and changes `info` to match.
ColumnPtr scaledAsDeclared(ColumnPtr stored, const Header& header, int number, ColumnInfo& info);

/// With the description, and the keywords that say more than the schema does.
TableInfo describeTable(const Header& header);

} // namespace milliard::fits
