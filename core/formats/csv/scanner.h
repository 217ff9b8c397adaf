#pragma once

#include "core/base/text.h"
#include "core/formats/csv/cell_ends.h"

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

/// Cuts text into rows of cells. Lines end in LF, CRLF or CR; blank lines and `#` comments are passed over.
class Scanner {
public:
    /// `fileName` is for errors, and must outlive the scanner.
    Scanner(std::string_view text, Place start, char separator, std::string_view fileName);

    /// Moves to the next row, if one starts before the offset `limit`. Throws Error for a malformed one.
    bool next(std::size_t limit = std::string_view::npos);

    std::span<const Cell> cells() const { return m_cells; }
    Place rowStart() const { return m_rowStart; }
    /// Where the search for the next row begins.
    Place place() const { return {static_cast<std::size_t>(m_at - m_text.data()), m_line}; }

    /// Without its `#`.
    std::string_view lastComment() const { return m_lastComment; }
    /// Of the lines passed over, those that held a comment or nothing but separators.
    std::int64_t skippedLines() const { return m_skippedLines; }

    [[noreturn]] void failInRow(std::string_view cause) const;

private:
    [[noreturn]] void failForLongCell() const;
    void scanRow();
    /// Each takes the start of a cell, and returns where its separator or line end is.
    const char* scanPlainCell(const char* begin);
    const char* scanQuotedCell(const char* quote);
    const char* afterPadding(const char* at) const;
    void skipLineEnd();
    bool isPadding(char letter) const { return letter == ' ' || (letter == '\t' && m_separator != '\t'); }

    std::string_view m_text;
    std::string_view m_fileName;
    char m_separator;
    CellEnds m_cellEnds;
    const char* m_at;
    std::int64_t m_line;
    Place m_rowStart;
    std::vector<Cell> m_cells;
    std::string_view m_lastComment;
    std::int64_t m_skippedLines = 0;
};

/// The first offset from `offset` on at which a line starts, or else the size of `text`.
std::size_t lineStartFrom(std::string_view text, std::size_t offset);

std::int64_t countLineEnds(std::string_view text);

} // namespace milliard::csv
