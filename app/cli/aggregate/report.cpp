#include "app/cli/aggregate/report.h"

#include "app/cli/aggregate/explanation.h"
#include "app/cli/aggregate/task.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/table/exact_text.h"

#include <cstdio>
#include <utility>

namespace milliard::cli {
namespace {

std::string dumped(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A float32 keeps the digits that it was written with, and an infinity stays apart from null.
void appendJson(std::string& text, const Value& value, const ColumnInfo& column) {
    const std::string cell = exactText(value, column);
    if (value != Value() &&
        (column.type == DataType::String || column.type == DataType::Time || std::isinf(toDouble(value)))) {
        text += dumped(cell);
    } else {
        text += cell;
        text += isFloat(column.type) && cell.find_first_not_of("-0123456789") == std::string::npos ? ".0" : "";
    }
}

/// As they are written, since a tree of JSON values would take many times the memory of the groups.
void printJsonRows(const Groups& groups, std::string_view rowStart) {
    constexpr std::size_t bytesAtOnce = 1 << 16;
    std::string text;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        text += rowStart.substr(group == 0 ? 1 : 0);
        for (std::size_t column = 0; column < groups.columns.size(); ++column) {
            appendJson(text, groups.at(column, group), groups.columns[column]);
            text += column + 1 < groups.columns.size() ? ',' : ']';
        }
        if (text.size() >= bytesAtOnce || group + 1 == groups.size()) {
            fmt::print("{}", text);
            text.clear();
        }
    }
}

std::string rowsText(std::int64_t rows, std::string_view kind) {
    return fmt::format("{} {}row{}", withCommas(rows), kind, rows == 1 ? " was" : "s were");
}

} // namespace

void warn(std::string_view message) {
    clearProgress();
    fmt::print(stderr, "milliard: warning: {}\n", message);
}

void AggregateReport::describe(const Scope& scope, const std::optional<Expression>& window) {
    m_keyNames.clear();
    for (const std::string& text : m_options.groupings) {
        m_keyNames.push_back(keyTexts(scope, text));
    }
    m_window = window ? std::optional(scope.describe(*window)) : std::nullopt;
}

std::vector<std::string> AggregateReport::columnNames(std::size_t grouping, const Groups& groups) const {
    std::vector<std::string> names(m_window ? 1 : 0, "window");
    std::ranges::copy(m_keyNames[grouping], std::back_inserter(names));
    if (m_options.statistics.empty()) {
        names.push_back(groups.columns.back().name);
    }
    std::ranges::copy(m_options.statistics, std::back_inserter(names));
    return names;
}

void AggregateReport::show(const Value& window, const Aggregates& results) {
    clearProgress();
    m_isJson ? printJson(window, results) : printTables(window, results);
    m_hasShown = true;
    m_shownLeftOut = m_window ? m_leftOut : LeftOut();
    if (std::fflush(stdout) != 0) {
        fail("cannot write to standard output: {}", std::generic_category().message(errno));
    }
}

void AggregateReport::printJson(const Value& window, const Aggregates& results) const {
    std::string windowCell;
    if (m_window) {
        appendJson(windowCell, window, *m_window);
        windowCell += ',';
    }
    fmt::print(R"({{"results":[)");
    for (std::size_t grouping = 0; grouping < results.groups.size(); ++grouping) {
        fmt::print(R"({}{{"by":{},"columns":{},"rows":[)", grouping > 0 ? "," : "", dumped(m_keyNames[grouping]),
                   dumped(columnNames(grouping, results.groups[grouping])));
        printJsonRows(results.groups[grouping], ",[" + windowCell);
        fmt::print("]}}");
    }
    fmt::print(R"(],"plan":{},"probes":{},"evictions":{},{}{})", dumped(planJson(results.work)), results.work.probes,
               results.work.evictions, m_window ? R"("window":)" : "", windowCell);
    fmt::print(R"("aggregated":{},"late":{},"windowless":{},"malformed":{}}}{})", results.rows,
               m_leftOut.late - m_shownLeftOut.late, m_leftOut.unplaced - m_shownLeftOut.unplaced,
               m_leftOut.malformed - m_shownLeftOut.malformed, '\n');
}

void AggregateReport::printTables(const Value& window, const Aggregates& results) const {
    for (std::size_t grouping = 0; grouping < results.groups.size(); ++grouping) {
        const Groups& groups = results.groups[grouping];
        TextTable lines{columnNames(grouping, groups)};
        std::string alignment(m_window ? 1 : 0, '>');
        for (const ColumnInfo& column : groups.columns) {
            alignment += column.type == DataType::String ? '<' : '>';
        }
        for (std::size_t group = 0; group < groups.size(); ++group) {
            std::vector<std::string>& line =
                lines.emplace_back(m_window ? 1 : 0, m_window ? exactText(window, *m_window) : "");
            for (std::size_t column = 0; column < groups.columns.size(); ++column) {
                line.push_back(exactText(groups.at(column, group), groups.columns[column]));
            }
        }
        fmt::print("{}", m_hasShown || grouping > 0 ? "\n" : "");
        printTable(lines, alignment);
    }
    if (m_options.explains) {
        fmt::print("\n{}", explanation(results));
    }
}

void AggregateReport::note(const LeftOut& leftOut) {
    const LeftOut before = std::exchange(m_leftOut, leftOut);
    if (before.malformed == 0 && leftOut.malformed > 0) {
        warn(leftOut.firstMalformed + "; malformed rows are left out");
    }
    if (before.late == 0 && leftOut.late > 0) {
        warn("a row came after its window had ended; late rows are left out");
    }
}

void AggregateReport::warnOfTotals() const {
    if (m_leftOut.malformed > 0) {
        warn(rowsText(m_leftOut.malformed, "malformed ") + " left out");
    }
    if (m_leftOut.late > 0) {
        warn(rowsText(m_leftOut.late, "late ") + " left out");
    }
    if (m_leftOut.unplaced > 0) {
        warn(rowsText(m_leftOut.unplaced, "") + " left out because the window is null");
    }
}

} // namespace milliard::cli
