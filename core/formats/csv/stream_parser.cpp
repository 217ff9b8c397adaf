#include "core/formats/csv/stream_parser.h"

#include "core/base/error.h"
#include "core/base/limits.h"

namespace milliard::csv {
namespace {

/// Few enough to stay in the cache between being cut and parsed.
constexpr std::size_t cellsAtOnce = 8192;

bool hasNoValues(const ColumnPlan& column) {
    return column.declared == Declared::Not && column.census.numbers + column.census.words == 0;
}

} // namespace

StreamParser::StreamParser(const Plan& plan)
    : m_dialect(plan.dialect), m_columns(plan.columns.size()), m_warnings(plan.warnings), m_line(plan.body.line) {
    m_info.name = plan.text.name;
    std::ranges::transform(plan.columns, std::back_inserter(m_info.columns), &ColumnPlan::info);
    makeNamesUnique(m_info.columns);
    m_rows.info = m_info;

    for (std::size_t place = 0; place < m_columns.size(); ++place) {
        StreamColumn& column = m_columns[place];
        const CellRun cells = plan.sample.column(place);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            const CellKind kind = kindOf(cells[row].value(), m_dialect.spelling);
            column.numbers.add(kind.isNumber() ? kind : CellKind());
        }

        ColumnPlan own = plan.columns[place];
        own.info = m_info.columns[place];
        // It points into text that will be gone.
        own.census.firstWord = {};
        if (own.info.isArray()) {
            own.info.unreadableBecause = "a stream has no arrays";
            column.isRead = false;
        }
        retype(column, std::move(own));
        m_rows.columns.push_back(columnOf([&column](RowRange rows, ChunkBuffer& buffer) {
            const Chunk run = column.values.part(static_cast<std::size_t>(rows.first), rows.count);
            return rows.picks != nullptr ? buffer.gather(run, {rows.picks, rows.count}) : run;
        }));
    }
}

void StreamParser::readOnly(std::span<const std::size_t> columns) {
    for (std::size_t place = 0; place < m_columns.size(); ++place) {
        m_columns[place].isRead = std::ranges::count(columns, place) > 0;
    }
}

void StreamParser::expectNumbers(std::size_t column) {
    ColumnPlan plan = m_columns[column].plan;
    if (plan.declared != Declared::Not || plan.info.type != DataType::String || plan.census.words == 0 ||
        plan.census.numbers < plan.census.words) {
        return;
    }
    plan.census = {m_columns[column].numbers, plan.census.numbers};
    plan.settle({}, m_dialect.spelling);
    retype(m_columns[column], std::move(plan));
}

void StreamParser::expectText(std::size_t column) {
    ColumnPlan plan = m_columns[column].plan;
    plan.info.type = DataType::String;
    plan.declared = Declared::ByUser;
    retype(m_columns[column], std::move(plan));
}

void StreamParser::retype(StreamColumn& column, ColumnPlan plan) {
    const auto place = static_cast<std::size_t>(&column - m_columns.data());
    plan.info.isBlank = hasNoValues(plan);
    m_info.columns[place] = m_rows.info.columns[place] = plan.info;
    column.plan = std::move(plan);
    column.parser.emplace(column.plan, m_dialect);
}

void StreamParser::noteMalformed(std::int64_t line, std::string message) {
    ++m_malformed.rows;
    if (line < m_firstMalformedLine) {
        m_firstMalformedLine = line;
        m_malformed.first = std::move(message);
    }
}

Place StreamParser::cutRows(Scanner& scanner, Text lines, bool areLast) {
    m_lines.clear();
    while (m_lines.size() < std::max<std::size_t>(cellsAtOnce / m_columns.size(), 1)) {
        try {
            if (!scanner.append(std::string_view::npos, m_columns.size())) {
                break;
            }
            m_lines.push_back(scanner.rowStart().line);
        } catch (const Error& error) {
            const Place start = scanner.rowStart();
            scanner.skipMalformedRow();
            if (!areLast && dynamic_cast<const UnclosedQuote*>(&error) != nullptr &&
                countLineEnds(lines.bytes.substr(start.offset)) < limits::streamRowLines) {
                return start;
            }
            noteMalformed(start.line, error.what());
        }
    }
    return scanner.place();
}

bool StreamParser::widen(StreamColumn& column, const CellRun& cells) {
    const bool wasBlank = hasNoValues(column.plan);
    ColumnPlan wider = column.plan;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const CellKind kind = kindOf(cells[row].value(), m_dialect.spelling);
        if (wasBlank || kind.isNumber()) {
            wider.census.add(kind, {});
        }
    }
    const bool differs = wider.settle({}, m_dialect.spelling);
    if (wasBlank ? hasNoValues(wider) : !differs || !wider.info.isNumeric()) {
        return false;
    }
    retype(column, std::move(wider));
    return true;
}

void StreamParser::parseColumn(StreamColumn& column, const CellRun& cells, Text lines) {
    column.parser->clear();
    column.parser->parse(cells);
    const bool mayWiden = column.plan.declared == Declared::Not && isInteger(column.plan.info.type) &&
                          column.parser->census().firstMisfit.line != 0;
    if ((mayWiden || hasNoValues(column.plan)) && widen(column, cells)) {
        column.parser->parse(cells);
    }
    column.values = column.parser->chunk();

    const ColumnInfo& info = column.plan.info;
    const bool hasMisfits = column.parser->census().firstMisfit.line != 0;
    const bool mayBeGarbled = info.type == DataType::String && !isUtf8(lines.bytes);
    for (std::size_t row = 0; (hasMisfits || mayBeGarbled) && row < cells.size(); ++row) {
        const std::string_view text = cells[row].value();
        const bool isWrong =
            mayBeGarbled ? !isUtf8(text)
                         : column.values.isNull(row) && !kindOf(text, m_dialect.spelling).has(CellKind::Missing);
        if (isWrong && !m_isLeftOut[row]) {
            m_isLeftOut[row] = true;
            const bool isFiner =
                info.type == DataType::Time && kindOf(text, m_dialect.spelling).timeUnit > info.timeUnit;
            const std::string cause =
                mayBeGarbled ? "text that is not UTF-8; set its encoding, such as windows-1252"
                : isFiner    ? fmt::format("'{}', which is finer than the times of the first rows", shortened(text))
                             : fmt::format("'{}', which is not {}", shortened(text), info.fullTypeName());
            noteMalformed(cells.lines[row], fmt::format("{}, line {}: column '{}' holds {}", lines.name,
                                                        cells.lines[row], info.name, cause));
        }
    }
}

std::size_t StreamParser::parse(Text lines, bool areLast) {
    Scanner scanner(lines, {0, m_line}, m_dialect);
    scanner.limitQuotedLines(limits::streamRowLines);
    const Place end = cutRows(scanner, lines, areLast);
    m_line = end.line;
    m_isLeftOut.assign(m_lines.size(), false);
    for (std::size_t place = 0; place < m_columns.size() && !m_lines.empty(); ++place) {
        if (m_columns[place].isRead) {
            parseColumn(m_columns[place], {&scanner.cells()[place], m_columns.size(), m_lines, lines.bytes.begin()},
                        {lines.bytes.substr(0, end.offset), lines.name});
        }
    }

    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < m_lines.size(); ++row) {
        if (!m_isLeftOut[row]) {
            kept.push_back(row);
        }
    }
    for (StreamColumn& column : m_columns) {
        if (column.isRead && kept.size() < m_lines.size()) {
            column.values = column.keptValues.gather(column.values, kept);
        }
    }
    m_rows.info.rows = std::ssize(kept);
    m_info.rows += m_rows.info.rows;
    return end.offset;
}

} // namespace milliard::csv
