#include "core/formats/csv/scanner.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/table/byte_order.h"

#include <algorithm>

namespace milliard::csv {
namespace {

bool isLineEnd(char letter) {
    return letter == '\n' || letter == '\r';
}

/// Sets the top bit of the lowest byte of `word` that equals `letter`, and perhaps of higher ones.
std::uint64_t markBytesEqualTo(std::uint64_t word, char letter) {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    const std::uint64_t differences = word ^ ones * static_cast<std::uint8_t>(letter);
    return (differences - ones) & ~differences & ones << 7;
}

} // namespace

Scanner::Scanner(std::string_view text, Place start, char separator, std::string_view fileName)
    : m_text(text), m_fileName(fileName), m_separator(separator), m_at(text.data() + start.offset), m_line(start.line) {
}

bool Scanner::next(std::size_t limit) {
    while (place().offset < std::min(limit, m_text.size())) {
        m_rowStart = place();
        const std::string_view rest(m_at, m_text.end());
        // A spreadsheet writes #N/A for a missing value.
        if (rest.starts_with('#') && !rest.starts_with("#N/A")) {
            m_at = std::find_if(m_at, m_text.end(), isLineEnd);
            m_lastComment = {rest.data() + 1, m_at};
            ++m_skippedLines;
            skipLineEnd();
            continue;
        }
        scanRow();
        if (std::ranges::any_of(m_cells, [](const Cell& cell) { return cell.isQuoted || !cell.text.empty(); })) {
            return true;
        }
        m_skippedLines += m_cells.size() > 1 ? 1 : 0;
    }
    return false;
}

void Scanner::failInRow(std::string_view cause) const {
    fail("{}, line {}: {}", m_fileName, m_rowStart.line, cause);
}

inline void Scanner::skipPadding() {
    while (m_at != m_text.end() && isPadding(*m_at)) {
        ++m_at;
    }
}

inline const char* Scanner::findCellEnd() const {
    const char* at = m_at;
    for (; m_text.end() - at >= 8; at += 8) {
        const auto word = loadUnaligned<std::uint64_t>(at);
        const std::uint64_t ends =
            markBytesEqualTo(word, m_separator) | markBytesEqualTo(word, '\n') | markBytesEqualTo(word, '\r');
        if (ends != 0) {
            return at + std::countr_zero(ends) / 8;
        }
    }
    return std::find_if(at, m_text.end(), [this](char letter) { return letter == m_separator || isLineEnd(letter); });
}

inline void Scanner::scanPlainCell() {
    const char* begin = m_at;
    m_at = findCellEnd();
    const char* end = m_at;
    while (end != begin && isPadding(end[-1])) {
        --end;
    }
    if (static_cast<std::size_t>(end - begin) > limits::cellBytes) {
        failInRow(fmt::format("a cell is longer than the limit of {} MiB", limits::cellBytes >> 20));
    }
    m_cells.emplace_back().text = {begin, end};
}

void Scanner::scanQuotedCell() {
    const std::string_view rest = std::string_view(m_at + 1, m_text.end()).substr(0, limits::cellBytes + 2);
    std::size_t closing = rest.find('"');
    while (closing != std::string_view::npos && rest.substr(closing).starts_with("\"\"")) {
        closing = rest.find('"', closing + 2);
    }
    if (closing == std::string_view::npos) {
        failInRow(fmt::format("the quote that opens cell {} is never closed", m_cells.size() + 1));
    }
    m_cells.push_back({rest.substr(0, closing), true});
    m_line += countLineEnds(m_cells.back().text);
    m_at = rest.data() + closing + 1;
    skipPadding();
    if (m_at != m_text.end() && *m_at != m_separator && !isLineEnd(*m_at)) {
        failInRow(fmt::format("text follows the closing quote of cell {}; a quote inside quotes must be doubled",
                              m_cells.size()));
    }
}

void Scanner::scanRow() {
    m_cells.clear();
    for (;; ++m_at) {
        if (m_cells.size() == limits::columns) {
            failInRow(fmt::format("the row has more than the limit of {} cells", limits::columns));
        }
        skipPadding();
        if (m_at != m_text.end() && *m_at == '"') {
            scanQuotedCell();
        } else {
            scanPlainCell();
        }
        if (m_at == m_text.end() || *m_at != m_separator) {
            break;
        }
    }
    skipLineEnd();
}

void Scanner::skipLineEnd() {
    const std::string_view rest(m_at, m_text.end());
    m_at += rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1);
    ++m_line;
}

std::size_t lineStartFrom(std::string_view text, std::size_t offset) {
    if (offset == 0) {
        return 0;
    }
    const std::size_t end = text.find_first_of("\r\n", offset - 1);
    return end == std::string_view::npos ? text.size() : end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

std::int64_t countLineEnds(std::string_view text) {
    std::int64_t count = 0;
    char previous = '\0';
    for (const char letter : text) {
        count += letter == '\r' || (letter == '\n' && previous != '\r') ? 1 : 0;
        previous = letter;
    }
    return count;
}

} // namespace milliard::csv
