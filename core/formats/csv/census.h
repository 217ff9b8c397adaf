#pragma once

#include "core/formats/csv/cell_kind.h"

namespace milliard::csv {

/// A cell to quote in a message.
struct Example {
    std::string_view text;
    /// 0 if there is none.
    std::int64_t line = 0;

    void keepFirst(Example other, std::int64_t linesBefore = 0) {
        if (other.line != 0 && (line == 0 || other.line + linesBefore < line)) {
            *this = {other.text, other.line + linesBefore};
        }
    }
};

/// What the cells of a column that have been looked at say of it.
struct Census {
    CellKind kind;
    /// Cells that are numbers, and cells that are neither numbers nor missing.
    std::int64_t numbers = 0;
    std::int64_t words = 0;
    Example firstWord;
    /// Of the cells that the type in which they were parsed does not hold.
    Example firstMisfit;

    void add(CellKind cell, Example example) {
        kind.add(cell);
        numbers += cell.isNumber() ? 1 : 0;
        words += cell.has(CellKind::Word) ? 1 : 0;
        firstWord.keepFirst(cell.has(CellKind::Word) ? example : Example());
    }

    void add(const Census& other, std::int64_t linesBefore) {
        kind.add(other.kind);
        numbers += other.numbers;
        words += other.words;
        firstWord.keepFirst(other.firstWord, linesBefore);
        firstMisfit.keepFirst(other.firstMisfit, linesBefore);
    }
};

} // namespace milliard::csv
