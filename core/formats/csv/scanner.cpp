#include "core/formats/csv/scanner.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/formats/csv/spellings.h"

#include <algorithm>

namespace milliard::csv {
namespace {

bool isLineEnd(char letter) {
    return letter == '\n' || letter == '\r';
}

} // namespace

Scanner::Scanner(std::string_view text, Place start, char separator, std::string_view fileName)
    : m_text(text), m_fileName(fileName), m_separator(separator), m_cellEnds(text, separator),
      m_at(text.data() + start.offset), m_line(start.line) {}

bool Scanner::next(std::size_t limit) {
    while (place().offset < std::min(limit, m_text.size())) {
        m_rowStart = place();
        const std::string_view rest(m_at, m_text.end());
        if (rest.starts_with('#') &&
            !isSpreadsheetError(trimmed(rest.substr(0, m_cellEnds.nextFrom(m_rowStart.offset) - m_rowStart.offset)))) {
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

void Scanner::failForLongCell() const {
    failInRow(fmt::format("a cell is longer than the limit of {} MiB", limits::cellBytes >> 20));
}

inline const char* Scanner::afterPadding(const char* at) const {
    while (at != m_text.end() && isPadding(*at)) {
        ++at;
    }
    return at;
}

inline const char* Scanner::scanPlainCell(const char* begin) {
    const char* end = m_text.data() + m_cellEnds.nextFrom(static_cast<std::size_t>(begin - m_text.data()));
    std::string_view text(begin, end);
    while (!text.empty() && isPadding(text.back())) {
        text.remove_suffix(1);
    }
    if (text.size() > limits::cellBytes) {
        failForLongCell();
    }
    m_cells.emplace_back().text = text;
    return end;
}

const char* Scanner::scanQuotedCell(const char* quote) {
    const std::string_view rest = std::string_view(quote + 1, m_text.end()).substr(0, limits::cellBytes + 2);
    std::size_t closing = rest.find('"');
    while (closing != std::string_view::npos && rest.substr(closing).starts_with("\"\"")) {
        closing = rest.find('"', closing + 2);
    }
    if (closing == std::string_view::npos) {
        failInRow(fmt::format("the quote that opens cell {} is never closed", m_cells.size() + 1));
    }
    m_cells.push_back({rest.substr(0, closing), true});
    m_line += countLineEnds(m_cells.back().text);
    const char* end = afterPadding(rest.data() + closing + 1);
    if (end != m_text.end() && *end != m_separator && !isLineEnd(*end)) {
        failInRow(fmt::format("text follows the closing quote of cell {}; a quote inside quotes must be doubled",
                              m_cells.size()));
    }
    return end;
}

void Scanner::scanRow() {
    m_cells.clear();
    const char* at = m_at;
    for (;; ++at) {
        if (m_cells.size() == limits::columns) {
            failInRow(fmt::format("the row has more than the limit of {} cells", limits::columns));
        }
        at = afterPadding(at);
        at = at != m_text.end() && *at == '"' ? scanQuotedCell(at) : scanPlainCell(at);
        if (at == m_text.end() || *at != m_separator) {
            break;
        }
    }
    m_at = at;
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
