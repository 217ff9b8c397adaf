#include "core/formats/csv/cell_parser.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/formats/csv/cell_text.h"
#include "core/formats/csv/cell_values.h"
#include "core/formats/csv/plain_decimal.h"
#include "core/formats/time_text.h"

// A cell in the plainest spelling of the planned type is parsed without a look at what else it could be. That hides
// nothing: should another cell call for another type, it is no longer plain in that, and is looked at then.
namespace milliard::csv {

namespace {

template <class T>
[[gnu::noinline]] bool readAnyReal(std::string_view text, char mark, T& value) {
    const fast_float::parse_options options(fast_float::chars_format::general, mark);
    return fast_float::from_chars_advanced(text.begin(), text.end(), value, options).ptr == text.end();
}

} // namespace

CellParser::CellParser(const ColumnPlan& plan, const Dialect& dialect) : m_plan(plan), m_dialect(dialect) {
    if (plan.info.isArray()) {
        m_arrays.emplace(plan.info);
    }
}

void CellParser::clear() {
    m_census = {};
    m_rows = 0;
    m_unquoted.values<char>(0);
    if (m_arrays) {
        m_arrays->clear();
    }
}

Chunk CellParser::chunk() {
    const DataType type = m_plan.info.type;
    return m_arrays ? m_arrays->chunk()
                    : Chunk{type, m_rows, m_values.data(), isFloat(type) ? nullptr : m_nulls.data()};
}

void CellParser::parse(const CellRun& cells) {
    if (m_arrays) {
        parseArrays(cells);
    } else if (m_plan.info.type == DataType::Bool) {
        parseBools(cells);
    } else if (m_plan.info.type == DataType::Time) {
        parseTimes(cells);
    } else {
        visitType(m_plan.info.type, [&]<class T>(T) {
            if constexpr (std::is_arithmetic_v<T>) {
                parseNumbers<T>(cells);
            } else {
                parseText(cells);
            }
        });
    }
    m_rows += cells.size();
}

template <class T>
T* CellParser::makeRoom(std::size_t rows) {
    if (m_nulls.size() < m_rows + rows) {
        m_nulls.resize(m_rows + rows);
        m_values.resize((m_nulls.size() * sizeof(T) + 7) / 8);
    }
    return reinterpret_cast<T*>(m_values.data()) + m_rows;
}

bool CellParser::note(Example cell) {
    const CellKind kind = kindOf(cell.text, m_dialect.spelling);
    m_census.add(kind, cell);
    return !kind.has(CellKind::Missing);
}

template <class T, class Thorough>
[[gnu::noinline]] bool CellParser::parseOdd(Example cell, T& value, Thorough thorough) {
    const bool hasValue = !cell.text.empty() && note(cell);
    const std::optional<T> found = hasValue ? thorough(cell.text) : std::nullopt;
    m_census.firstMisfit.keepFirst(hasValue && !found ? cell : Example());
    value = found.value_or(nullValue<T>());
    return found.has_value();
}

template <class T, class Quick, class Thorough>
[[gnu::flatten]] void CellParser::parseEach(CellRun cells, Quick quick, Thorough thorough) {
    T* values = makeRoom<T>(cells.size());
    std::uint8_t* nulls = m_nulls.data() + m_rows;
    std::fill_n(nulls, cells.size(), 0);
    std::int64_t plain = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (const std::string_view text = cells[row].text; text.empty()) {
            values[row] = nullValue<T>();
            nulls[row] = 1;
        } else if (quick(text, values[row])) [[likely]] {
            ++plain;
        } else {
            nulls[row] = !parseOdd({cells[row].value(), cells.lines[row]}, values[row], thorough);
        }
    }
    (m_plan.info.isNumeric() && m_plan.info.type != DataType::Bool ? m_census.numbers : m_census.words) += plain;
}

template <class T>
void CellParser::parseNumbers(const CellRun& cells) {
    const bool isDeclared = m_plan.declared != Declared::Not;
    const char mark = m_dialect.spelling.decimalMark;
    const auto readPlain = [start = cells.text, mark](std::string_view text, T& value) {
        return text.end() - start >= std::ptrdiff_t{widestPlainDecimal} && readPlainDecimal(text, mark, value);
    };
    const auto thorough = [this](std::string_view text) { return numberOf<T>(text, m_dialect.spelling); };
    if constexpr (std::is_integral_v<T>) {
        const auto quick = [=](std::string_view text, T& value) {
            const bool isPadded = text[0] == '0' && text.size() > 1;
            return (isDeclared || !isPadded) && readPlain(text, value);
        };
        parseEach<T>(cells, quick, thorough);
    } else {
        // A column without values so far is planned as float64 too.
        const bool isFloat = isDeclared || m_plan.census.kind.has(CellKind::Real) || m_census.kind.has(CellKind::Real);
        const auto quick = [=](std::string_view text, T& value) {
            const bool isRead = isFloat && (readPlain(text, value) || readAnyReal(text, mark, value));
            const bool mayBeLongInteger = isRead && std::abs(value) >= T{0x1p53} && std::abs(value) <= T{0x1p64};
            return isRead && !mayBeLongInteger;
        };
        parseEach<T>(cells, quick, thorough);
    }
}

void CellParser::parseBools(const CellRun& cells) {
    const auto quick = [](std::string_view text, std::uint8_t& value) {
        value = text == "true" || text == "True";
        return value != 0 || text == "false" || text == "False";
    };
    parseEach<std::uint8_t>(cells, quick,
                            [](std::string_view text) -> std::optional<std::uint8_t> { return boolOf(text); });
}

void CellParser::parseTimes(const CellRun& cells) {
    const auto ticksOf = [this](std::string_view text) {
        const std::optional<WrittenTime> time = parseTime(text, m_plan.dateOrder);
        return time ? time->ticks(m_plan.info.timeUnit) : std::nullopt;
    };
    const auto quick = [&](std::string_view text, std::int64_t& value) {
        const std::optional<std::int64_t> ticks = ticksOf(text);
        value = ticks.value_or(0);
        return ticks.has_value();
    };

    parseEach<std::int64_t>(cells, quick, ticksOf);
}

void CellParser::parseText(const CellRun& cells) {
    const bool mayBeOther = m_plan.declared == Declared::Not && m_plan.census.kind.types != 0;
    auto* values = makeRoom<std::string_view>(cells.size());
    std::string scratch;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const Cell& cell = cells[row];
        const std::string_view text = textOf(cell, m_dialect, scratch);
        values[row] = text.size() == cell.text.size() ? cell.text : m_unquoted.keep(text);
        m_nulls[m_rows + row] = text.empty() || (!cell.isQuoted && std::ranges::count(m_dialect.nullWords, text) > 0);
        if (mayBeOther) {
            note({cell.value(), cells.lines[row]});
        }
    }
}

void CellParser::parseArrays(const CellRun& cells) {
    std::string scratch;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const Example cell{cells[row].value(), cells.lines[row]};
        if (note(cell) && !addArray(trimmed(textOf(cells[row], m_dialect, scratch)), m_plan.info, *m_arrays)) {
            m_census.firstMisfit.keepFirst(cell);
        }
        m_arrays->endCell();
        if (m_arrays->bytes() > limits::paddedBytes / 16) {
            fail("column '{}' is declared as {}, which is far more than its cells hold", m_plan.info.name,
                 m_plan.info.fullTypeName());
        }
    }
}

} // namespace milliard::csv
