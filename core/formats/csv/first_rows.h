#pragma once

#include "core/formats/csv/scanner.h"

// What the shape of a table's first rows says of how they are cut, and of which of them are not data.
namespace milliard::csv {

struct Row {
    std::vector<Cell> cells;
    Place start;
    Place next;

    /// Without quotes.
    std::size_t numbers() const;
    std::size_t filled() const;
};

/// As far as they can be cut.
std::vector<Row> firstRows(Text text, Place start, const Dialect& dialect);

char chooseSeparator(Text text, Place start);

/// How many rows lie above the names.
std::size_t countTitleRows(std::span<const Row> rows);

/// Of dashes, as under a heading.
bool isRuler(const Row& row);
/// Whether the first of `rows`, which follow the names, holds units.
bool startsWithUnits(std::span<const Row> rows);
/// Whether the first of `rows` is like the others, and thus no names.
bool startsWithData(std::span<const Row> rows);

} // namespace milliard::csv
