#include "core/formats/csv/scanner.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/formats/csv/spellings.h"

#include <QByteArrayView>

#include <algorithm>

namespace milliard::csv {
namespace {

bool isLineEnd(char letter) {
    return letter == '\n' || letter == '\r';
}

bool isAbsent(const Cell& cell) {
    return !cell.isQuoted && cell.text.empty();
}

} // namespace

Scanner::Scanner(Text text, Place start, const Dialect& dialect)
    : m_text(text.bytes), m_fileName(text.name), m_separator(dialect.separator), m_keepsEmptyRows(dialect.isEcsv),
      m_fields(dialect.fields), m_cellEnds(m_text, dialect), m_at(m_text.data() + start.offset), m_line(start.line) {}

bool Scanner::next(std::size_t limit) {
    forgetCells();
    return findRow(limit);
}

bool Scanner::append(std::size_t limit, std::size_t width) {
    const std::size_t first = m_cellCount;
    if (!findRow(limit)) {
        return false;
    }
    const std::span<const Cell> row = cells().subspan(first);
    // Separators at the end of a line add nothing.
    if (row.size() < width || !std::ranges::all_of(row.subspan(width), isAbsent)) {
        failInRow(fmt::format("the row has {} cell{}, but the table has {} column{}; if it is cut wrongly, set the "
                              "separator or the header row",
                              row.size(), row.size() == 1 ? "" : "s", width, width == 1 ? "" : "s"));
    }
    m_cellCount = first + width;
    return true;
}

bool Scanner::findRow(std::size_t limit) {
    const std::size_t first = m_cellCount;
    while (place().offset < std::min(limit, m_text.size())) {
        m_rowStart = place();
        m_cellsBeforeRow = first;
        if (skipComment()) {
            continue;
        }
        m_fields.empty() ? scanRow() : cutFixedRow();
        const std::span<const Cell> row = cells().subspan(first);
        if (!std::ranges::all_of(row, isAbsent) || (!m_fields.empty() && !row.empty()) ||
            (m_keepsEmptyRows && row.size() > 1)) {
            return true;
        }
        m_skippedLines += row.size() > 1 ? 1 : 0;
        m_cellCount = first;
    }
    return false;
}

bool Scanner::skipComment() {
    const char* mark = m_separator == ' ' ? afterPadding(m_at) : m_at;
    // Between bars, +--+ is a part of the table's frame.
    const bool isFrame = m_separator == '|' && std::string_view(mark, m_text.end()).starts_with("+--");
    if (mark == m_text.end() || (*mark != '#' && !isFrame)) {
        return false;
    }
    const char* lineEnd = std::find_if(mark, m_text.end(), isLineEnd);
    if (isSpreadsheetError(trimmed({mark, std::find(mark, lineEnd, m_separator)}))) {
        return false;
    }
    m_at = lineEnd;
    m_skippedLines += isFrame ? 0 : 1;
    skipLineEnd();
    return true;
}

void Scanner::skipMalformedRow() {
    m_cellCount = m_cellsBeforeRow;
    if (place().offset == m_rowStart.offset) {
        m_line = m_rowStart.line;
        m_at = std::find_if(m_at, m_text.end(), isLineEnd);
        skipLineEnd();
    }
}

std::string Scanner::describeInRow(std::string_view cause) const {
    return fmt::format("{}, line {}: {}", m_fileName, m_rowStart.line, cause);
}

void Scanner::failInRow(std::string_view cause) const {
    throw Error(describeInRow(cause));
}

inline const char* Scanner::afterPadding(const char* at) const {
    while (at != m_text.end() && isPadding(*at)) {
        ++at;
    }
    return at;
}

const char* Scanner::scanQuotedCell(const char* quote, Cell& cell, std::size_t number) {
    const std::string_view rest = std::string_view(quote + 1, m_text.end()).substr(0, limits::cellBytes + 2);
    std::size_t closing = rest.find('"');
    while (closing != std::string_view::npos && rest.substr(closing).starts_with("\"\"")) {
        closing = rest.find('"', closing + 2);
    }
    if (closing == std::string_view::npos) {
        throw UnclosedQuote(describeInRow(fmt::format("the quote that opens cell {} is never closed", number)));
    }
    cell = {rest.substr(0, closing), true};
    m_line += countLineEnds(cell.text);
    if (m_line - m_rowStart.line >= m_mostQuotedLines) {
        failInRow(fmt::format("the quote that opens cell {} is not closed within {} lines", number, m_mostQuotedLines));
    }
    const char* after = rest.data() + closing + 1;
    const char* end = m_separator == ' ' ? after : afterPadding(after);
    if (end != m_text.end() && *end != m_separator && !isLineEnd(*end) && !isPadding(*end)) {
        failInRow(
            fmt::format("text follows the closing quote of cell {}; a quote inside quotes must be doubled", number));
    }
    return end;
}

Cell* Scanner::makeRoom(const Cell* next, std::size_t firstOfRow) {
    const auto used = static_cast<std::size_t>(next - m_cells.data());
    if (used - firstOfRow >= limits::columns) {
        failInRow(fmt::format("the row has more than the limit of {} cells", limits::columns));
    }
    m_cells.resize(std::min(2 * used + 16, firstOfRow + limits::columns));
    return m_cells.data() + used;
}

void Scanner::scanRow() {
    // Local copies, since storing a cell might otherwise change the members.
    CellEnds ends = m_cellEnds;
    const std::string_view text = m_text;
    const bool isSpaced = m_separator == ' ';
    const std::size_t first = m_cellCount;
    Cell* cell = m_cells.data() + first;
    const Cell* room = m_cells.data() + m_cells.size();
    const char* at = m_at;
    for (;; ++at) {
        if (cell == room) [[unlikely]] {
            cell = makeRoom(cell, first);
            room = m_cells.data() + m_cells.size();
        }
        // Blanks, quotes, line ends and the mark of a comment all come before digits and letters.
        const bool isPlain = at != text.end() && *at > '#';
        at = isPlain ? at : afterPadding(at);
        if (!isPlain && isSpaced && std::string_view(at, text.end()).starts_with("# ")) {
            at = std::find_if(at, text.end(), isLineEnd);
        }
        if (!isPlain && isSpaced && (at == text.end() || isLineEnd(*at))) {
            break;
        }
        if (!isPlain && at != text.end() && *at == '"') {
            at = scanQuotedCell(at, *cell, static_cast<std::size_t>(cell - m_cells.data()) - first + 1);
        } else {
            const char* begin =
                std::exchange(at, text.data() + ends.nextFrom(static_cast<std::size_t>(at - text.data())));
            const char* end = at;
            while (end != begin && end[-1] <= ' ' && isPadding(end[-1])) {
                --end;
            }
            if (end - begin > std::ptrdiff_t{limits::cellBytes}) [[unlikely]] {
                failInRow(fmt::format("a cell is longer than the limit of {} MiB", limits::cellBytes >> 20));
            }
            *cell = {{begin, end}};
        }
        ++cell;
        if (at == text.end() || isLineEnd(*at)) {
            break;
        }
    }
    m_cellEnds = ends;
    m_cellCount = static_cast<std::size_t>(cell - m_cells.data());
    m_at = at;
    skipLineEnd();
}

void Scanner::cutFixedRow() {
    const std::string_view line(m_at, std::find_if(m_at, m_text.end(), isLineEnd));
    m_cells.resize(std::max(m_cells.size(), m_cellCount + m_fields.size()));
    for (const FixedField& field : trimmed(line).empty() ? m_fields.first(0) : m_fields) {
        const std::string_view text = trimmed(line.substr(std::min(field.begin, line.size()), field.end - field.begin));
        m_cells[m_cellCount++] = {text == field.null ? "" : text};
    }
    m_at = line.end();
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

std::string_view takeLine(std::string_view& text) {
    const std::string_view line(text.begin(), std::ranges::find_if(text, isLineEnd));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

bool isUtf8(std::string_view text) {
    return QByteArrayView(text.data(), static_cast<qsizetype>(text.size())).isValidUtf8();
}

void checkUtf8(Text text, std::int64_t firstLine) {
    if (isUtf8(text.bytes)) {
        return;
    }
    std::int64_t line = firstLine;
    while (!text.bytes.empty() && isUtf8(takeLine(text.bytes))) {
        ++line;
    }
    fail("{}, line {}: the text is not UTF-8; set its encoding, such as windows-1252, or save it as UTF-8", text.name,
         line);
}

} // namespace milliard::csv
