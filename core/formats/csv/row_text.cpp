#include "core/formats/csv/row_text.h"

#include "core/base/utf8.h"
#include "core/formats/csv/cell_kind.h"
#include "core/formats/csv/cell_text.h"
#include "core/formats/json_text.h"
#include "core/table/exact_text.h"

#include <fmt/compile.h>

#include <array>
#include <cmath>

namespace milliard::csv {
namespace {

template <class T>
void appendValue(std::string& text, const Chunk& chunk, std::size_t index, const ColumnInfo& /*column*/,
                 const Dialect& dialect) {
    const T value = chunk.values<T>()[index];
    if constexpr (std::is_same_v<T, std::string_view>) {
        appendTextCell(text, value, dialect);
    } else if (!std::isnan(value)) {
        std::array<char, 32> room{};
        const std::string_view digits(room.data(), fmt::format_to(room.data(), FMT_COMPILE("{}"), value));
        text += digits;
        // 2.0 and not 2, so that every reader takes the column for floats.
        if constexpr (std::is_floating_point_v<T>) {
            if (value == std::trunc(value) && digits.find_first_of("ei") == std::string_view::npos) {
                text += ".0";
            }
        }
    }
}

void appendBool(std::string& text, const Chunk& chunk, std::size_t index, const ColumnInfo& /*column*/,
                const Dialect& dialect) {
    const bool value = chunk.values<std::uint8_t>()[index] != 0;
    text += dialect.isEcsv ? (value ? "True" : "False") : (value ? "true" : "false");
}

void appendTime(std::string& text, const Chunk& chunk, std::size_t index, const ColumnInfo& column,
                const Dialect& /*dialect*/) {
    text += timeText(chunk.values<std::int64_t>()[index], column.timeUnit);
}

/// As Python's json module reads it.
std::string jsonOf(const Chunk& chunk, std::size_t index, const ColumnInfo& column) {
    const Value value = valueAt(chunk, index);
    if (chunk.isNull(index) || (chunk.type != DataType::String && chunk.type != DataType::Time)) {
        const double number = toDouble(value);
        return std::isinf(number) ? (number > 0 ? "Infinity" : "-Infinity") : toText(value);
    }
    return jsonText(exactText(value, column));
}

void appendAxes(std::string& json, const Chunk& cell, std::span<const std::int64_t> shape, const ColumnInfo& column) {
    const auto length = static_cast<std::size_t>(shape[0]);
    json += '[';
    for (std::size_t index = 0; index < length; ++index) {
        json += index > 0 ? "," : "";
        if (shape.size() == 1) {
            json += jsonOf(cell, index, column);
        } else {
            appendAxes(json, cell.part(index * (cell.size / length), cell.size / length), shape.subspan(1), column);
        }
    }
    json += ']';
}

void appendArray(std::string& text, const Chunk& chunk, std::size_t index, const ColumnInfo& column,
                 const Dialect& dialect) {
    const Chunk cell = chunk.part(index, column.valuesPerRow());
    std::vector<std::int64_t> shape = column.shape;
    if (column.isRagged && shape.size() == 1) {
        shape[0] = static_cast<std::int64_t>(cell.sizeWithoutPadding());
    }
    std::string json;
    appendAxes(json, cell, shape, column);
    appendTextCell(text, json, dialect);
}

} // namespace

RowText::RowText(const TableInfo& table, Dialect dialect) : m_dialect(std::move(dialect)) {
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const ColumnInfo& column = table.columns[index];
        if (column.isArray() && m_dialect.isEcsv) {
            m_columns.push_back(column);
            m_fields.push_back({index, 0, column.valuesPerRow(), appendArray});
            continue;
        }
        const Appender plain = visitType(column.type, []<class T>(T) -> Appender { return appendValue<T>; });
        const Appender append = column.type == DataType::Bool   ? appendBool
                                : column.type == DataType::Time ? appendTime
                                                                : plain;
        for (std::size_t element = 0; element < column.valuesPerRow(); ++element) {
            m_columns.push_back(column.element(element));
            m_fields.push_back({index, element, column.valuesPerRow(), append});
        }
    }
}

void RowText::appendName(std::string& text, std::size_t place) const {
    // Quotes tell the reader that this is one name, and not a value or several names between blanks.
    const std::string& name = m_columns[place].name;
    appendTextCell(text, name, m_dialect, looksLikeNumber(name) || std::ranges::count(name, ' ') > 0);
}

inline void RowText::appendCell(std::string& text, std::span<const Chunk> chunks, std::size_t row,
                                std::size_t place) const {
    const Field& field = m_fields[place];
    const Chunk& chunk = chunks[field.column];
    const std::size_t index = row * field.valuesPerRow + field.element;
    if (chunk.nulls == nullptr || chunk.nulls[index] == 0 || field.append == appendArray) {
        field.append(text, chunk, index, m_columns[place], m_dialect);
    }
}

inline void RowText::endCell(std::string& text, std::size_t start, std::size_t place) const {
    const bool isLast = place + 1 == m_fields.size();
    if (!m_widths.empty()) {
        text += text.size() == start ? "\"\"" : "";
        const std::size_t padding =
            m_widths[place] - std::min(m_widths[place], characterCount(std::string_view(text).substr(start)));
        const bool isText = m_columns[place].type == DataType::String;
        text.insert(isText ? text.size() : start, isText && isLast ? 0 : padding, ' ');
        text += isLast ? "" : " ";
    }
    text += isLast ? '\n' : m_dialect.separator;
}

std::string RowText::names() const {
    std::string text;
    for (std::size_t place = 0; place < m_fields.size(); ++place) {
        const std::size_t start = text.size();
        appendName(text, place);
        endCell(text, start, place);
    }
    return text;
}

void RowText::appendRow(std::string& text, std::span<const Chunk> chunks, std::size_t row) const {
    const std::size_t rowStart = text.size();
    for (std::size_t place = 0; place < m_fields.size(); ++place) {
        const std::size_t start = text.size();
        appendCell(text, chunks, row, place);
        endCell(text, start, place);
    }
    // A row of nulls would be skipped as a blank line.
    if (text.size() - rowStart == m_fields.size()) {
        text.insert(rowStart, "\"\"");
    }
}

void RowText::measure(std::span<const Chunk> chunks, std::size_t row, std::vector<std::size_t>& widths) const {
    std::string cell;
    for (std::size_t place = 0; place < m_fields.size(); ++place) {
        cell.clear();
        appendCell(cell, chunks, row, place);
        widths[place] = std::max(widths[place], characterCount(cell));
    }
}

void RowText::alignTo(std::vector<std::size_t> widths) {
    // One long cell is not to widen every row.
    constexpr std::size_t widest = 80;
    m_widths = std::move(widths);
    for (std::size_t place = 0; place < m_widths.size(); ++place) {
        std::string name;
        appendName(name, place);
        m_widths[place] = std::clamp<std::size_t>(std::max(m_widths[place], characterCount(name)), 2, widest);
    }
}

} // namespace milliard::csv
