#include "core/formats/csv/cell_parser.h"

#include "core/formats/csv/cell_text.h"
#include "core/formats/csv/iso_time.h"
#include "core/formats/csv/spellings.h"

#include <fast_float/fast_float.h>

#include <charconv>

namespace milliard::csv {
namespace {

/// Reads as much of `text` as is a number, and returns the rest. `value` stays as it is if that is all of it.
template <class T>
std::string_view readNumber(std::string_view text, char decimalMark, T& value) {
    const char* begin = text.begin() + (text.starts_with('+') ? 1 : 0);
    const char* end = nullptr;
    if constexpr (std::is_floating_point_v<T>) {
        const fast_float::parse_options options(fast_float::chars_format::general, decimalMark);
        end = fast_float::from_chars_advanced(begin, text.end(), value, options).ptr;
    } else {
        end = std::from_chars(begin, text.end(), value).ptr;
    }
    return {end, text.end()};
}

/// Whether `text` is a number. An integer ignores the zeros after its decimal mark.
template <class T>
bool parseNumber(std::string_view text, char decimalMark, T& value) {
    const std::string_view rest = readNumber(text, decimalMark, value);
    if (!rest.empty()) {
        if (const std::optional<std::string> usual = respelledNumber(text)) {
            return readNumber(*usual, decimalMark, value).size() < usual->size();
        }
    }
    return rest.size() < text.size();
}

} // namespace

CellParser::CellParser(const ColumnInfo& column, std::size_t rows, char decimalMark)
    : m_type(column.type), m_timeUnit(column.timeUnit), m_decimalMark(decimalMark), m_rows(rows),
      m_nulls(m_buffer.nulls(rows).data()) {
    visitType(m_type, [&]<class T>(T) {
        m_values = m_buffer.values<T>(rows).data();
        m_parse = m_type == DataType::Bool ? parseBool : m_type == DataType::Time ? parseTime : parseValue<T>;
    });
}

template <class T>
void CellParser::parseValue(CellParser& parser, std::size_t row, const Cell& cell) {
    T& value = static_cast<T*>(parser.m_values)[row];
    if constexpr (std::is_same_v<T, std::string_view>) {
        const std::string_view text = textOf(cell, parser.m_scratch);
        value = text.size() == cell.text.size() ? cell.text : parser.m_buffer.keep(text);
        parser.m_nulls[row] = text.empty();
    } else {
        value = std::is_floating_point_v<T> ? std::numeric_limits<T>::quiet_NaN() : T{};
        parser.m_nulls[row] = !parseNumber(cell.value(), parser.m_decimalMark, value);
    }
}

void CellParser::parseBool(CellParser& parser, std::size_t row, const Cell& cell) {
    const std::string_view text = cell.value();
    const bool isTrue = text.starts_with('t') || text.starts_with('T');
    static_cast<std::uint8_t*>(parser.m_values)[row] = isTrue;
    parser.m_nulls[row] = !isTrue && !text.starts_with('f') && !text.starts_with('F');
}

void CellParser::parseTime(CellParser& parser, std::size_t row, const Cell& cell) {
    const std::optional<IsoTime> time = parseIsoTime(cell.value());
    static_cast<std::int64_t*>(parser.m_values)[row] = time ? time->ticks(parser.m_timeUnit) : 0;
    parser.m_nulls[row] = !time;
}

} // namespace milliard::csv
