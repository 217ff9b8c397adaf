#pragma once

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/csv/cell_ends.h"
#include "core/formats/csv/dialect.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace milliard::csv {

struct Cell {
    /// Without the padding or the quotes around it. A quote inside is still doubled.
    std::string_view text;
    bool isQuoted = false;

    /// What numbers and the like are read from: for them, padding does not count inside quotes either.
    std::string_view value() const { return isQuoted ? trimmed(text) : text; }
};

/// The start of a line.
struct Place {
    std::size_t offset = 0;
    std::int64_t line = 1;
};

/// The text has ended inside quotes.
struct UnclosedQuote : Error {
    using Error::Error;
};

/// Cuts text into rows of cells. Lines end in LF, CRLF or CR; blank lines and `#` comments are passed over.
class Scanner {
public:
    Scanner(Text text, Place start, const Dialect& dialect);

    /// Moves to the next row, if one starts before the offset `limit`. Throws Error for a malformed one.
    bool next(std::size_t limit = std::string_view::npos);
    /// The same, but keeps the cells of the rows before, and makes sure that this one has `width`.
    bool append(std::size_t limit, std::size_t width);
    void forgetCells() { m_cellCount = 0; }
    /// A quote that is open for so many line ends makes its row malformed.
    void limitQuotedLines(std::int64_t lines) { m_mostQuotedLines = lines; }
    /// After an Error: forgets the row, and if it could not be cut, goes on after its first line.
    void skipMalformedRow();

    std::span<const Cell> cells() const { return {m_cells.data(), m_cellCount}; }
    Place rowStart() const { return m_rowStart; }
    /// Where the search for the next row begins.
    Place place() const { return {static_cast<std::size_t>(m_at - m_text.data()), m_line}; }

    /// Of the lines passed over, those that held a comment or nothing but separators.
    std::int64_t skippedLines() const { return m_skippedLines; }

    [[noreturn]] void failInRow(std::string_view cause) const;

private:
    std::string describeInRow(std::string_view cause) const;
    bool findRow(std::size_t limit);
    bool skipComment();
    void scanRow();
    void cutFixedRow();
    Cell* makeRoom(const Cell* next, std::size_t firstOfRow);
    /// Takes the opening quote, and returns where the cell's separator or line end is.
    const char* scanQuotedCell(const char* quote, Cell& cell, std::size_t number);
    const char* afterPadding(const char* at) const;
    void skipLineEnd();
    bool isPadding(char letter) const { return letter == ' ' || (letter == '\t' && m_separator != '\t'); }

    std::string_view m_text;
    std::string_view m_fileName;
    char m_separator;
    bool m_keepsEmptyRows;
    /// They must outlive the scanner.
    std::span<const FixedField> m_fields;
    CellEnds m_cellEnds;
    const char* m_at;
    std::int64_t m_line;
    Place m_rowStart;
    /// Longer than `m_cellCount`, so that adding a cell is a store.
    std::vector<Cell> m_cells;
    std::size_t m_cellCount = 0;
    std::size_t m_cellsBeforeRow = 0;
    std::int64_t m_skippedLines = 0;
    std::int64_t m_mostQuotedLines = INT64_MAX;
};

/// The first offset from `offset` on at which a line starts, or else the size of `text`.
std::size_t lineStartFrom(std::string_view text, std::size_t offset);

std::int64_t countLineEnds(std::string_view text);

/// Cuts off the first line, and returns it without its end.
std::string_view takeLine(std::string_view& text);

bool isUtf8(std::string_view text);
/// Throws an Error with the line unless `text`, which begins at line `firstLine`, is UTF-8.
void checkUtf8(Text text, std::int64_t firstLine);

} // namespace milliard::csv
