#pragma once

#include "core/formats/csv/scanner.h"

// What the shape of a table's first rows says of how they are cut, and of which of them are not data.
namespace milliard::csv {

struct Row {
    std::vector<Cell> cells;
    Place start;
    Place next;

    /// Numbers, dates and sexagesimal angles, without quotes.
    std::size_t values() const;
    std::size_t filled() const;
};

/// As far as they can be cut.
std::vector<Row> firstRows(Text text, Place start, const Dialect& dialect);

char chooseSeparator(Text text, Place start);

/// How many rows lie above the names.
std::size_t countTitleRows(std::span<const Row> rows);

/// As R writes tables: the names are one short, since the first column holds the rows' own.
bool lacksNameOfRowNames(std::span<const Row> rows);
/// Whether the first of `rows` has a word where all the others have values.
bool hasNameAboveValues(std::span<const Row> rows);

bool holdsOnlyDashes(const Row& row);
/// Of dashes that are too long to mean null, as under a heading.
bool isRuler(const Row& row);
/// Whether the first of `rows`, which follow the names, holds units.
bool startsWithUnits(std::span<const Row> rows);
/// Whether the first of `rows` is like the others, and thus no names.
bool startsWithData(std::span<const Row> rows);

} // namespace milliard::csv
