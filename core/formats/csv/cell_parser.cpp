#include "core/formats/csv/cell_parser.h"

#include "core/formats/csv/cell_text.h"
#include "core/formats/csv/iso_time.h"

#include <fast_float/fast_float.h>

#include <charconv>

namespace milliard::csv {
namespace {

std::string_view withoutPlus(std::string_view number) {
    number.remove_prefix(number.starts_with('+') ? 1 : 0);
    return number;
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
    } else if constexpr (std::is_floating_point_v<T>) {
        const std::string_view text = withoutPlus(cell.value());
        const fast_float::parse_options options(fast_float::chars_format::general, parser.m_decimalMark);
        value = std::numeric_limits<T>::quiet_NaN();
        fast_float::from_chars_advanced(text.begin(), text.end(), value, options);
    } else {
        const std::string_view text = withoutPlus(cell.value());
        value = 0;
        parser.m_nulls[row] = std::from_chars(text.begin(), text.end(), value).ec != std::errc();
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
