#include "core/document/bar_charts.h"

#include "core/base/limits.h"
#include "core/document/column_roles.h"
#include "core/expr/compile.h"
#include "core/expr/frame.h"
#include "core/expr/row_list.h"
#include "core/table/exact_text.h"
#include "core/table/memory_column.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace milliard {
namespace {

/// Of one phantom. Summing them is left to the GUI thread, within a frame.
constexpr std::size_t mostPhantomGroups = 20'000;

const std::string brushedName = "the brushed key\n";

/// For each group, whether its first key meets the condition.
std::vector<bool> brushedGroups(const Groups& groups, const Expression& condition) {
    Table keys{{.columns = {groups.columns[0]}}, {std::make_shared<MemoryColumn>(groups.values[0])}};
    keys.info.columns[0].name = brushedName;
    const StepPtr test = compileCondition(condition, keys.info);
    std::vector<bool> flags;
    for (Frame frame(keys); flags.size() < groups.size();) {
        frame.moveTo({std::ssize(flags), std::min(maxChunkRows, groups.size() - flags.size())});
        const Chunk truths = frame.evaluate(*test);
        for (std::size_t index = 0; index < truths.size; ++index) {
            flags.push_back(valueAt(truths, index) == Value(true));
        }
    }
    return flags;
}

std::vector<Value> barValuesOf(const Groups& groups) {
    std::vector<std::size_t> order(groups.size());
    std::iota(order.begin(), order.end(), 0);
    if (groups.columns[0].type == DataType::String) {
        const std::span<const std::int64_t> rows = groups.values[1].values<std::int64_t>();
        std::ranges::stable_sort(order, std::greater(),
                                 [&](std::size_t group) { return groups.values[0].isNull(group) ? -1 : rows[group]; });
    }
    std::vector<Value> values(order.size());
    std::ranges::transform(order, values.begin(), [&](std::size_t group) { return groups.at(0, group); });
    return values;
}

} // namespace

std::string BarChart::textOf(std::size_t bar) const {
    return exactText(values[bar], key);
}

Expression BarChart::conditionFor(const Expression& expression, std::size_t first, std::size_t last) const {
    std::vector<Expression> listed{expression};
    for (const Value& value : std::span(values).subspan(first, last - first + 1)) {
        if (value != Value()) {
            listed.push_back(key.type == DataType::Time ? Expression::literal(exactText(value, key))
                                                        : Expression::literal(value));
        }
    }
    Expression isNull = Expression::call("is null", {expression});
    if (listed.size() == 1) {
        return isNull;
    }
    const Expression isListed = listed.size() == 2 ? Expression::call("=", listed)
                                : key.type == DataType::String
                                    ? Expression::call("in", listed)
                                    : Expression::call("from", {expression, listed[1], listed.back()});
    return values[last] == Value() ? Expression::call("or", {isListed, isNull}) : isListed;
}

BarChartPlan::BarChartPlan(const TableState& table, const ViewSettings& view, std::span<const Expression> cuts,
                           std::span<const BarChart> known) {
    const Scope scope = table.scope();
    AggregateRequest plain{.mostGroups = limits::bars};
    for (const Direction direction : view.directions()) {
        m_columns.push_back(scope.describe(view.axis(direction).expression));
        plain.groupings.push_back({m_keys.emplace_back(scope.resolve(view.axis(direction).expression))});
    }
    if (!view.density.isCount()) {
        plain.statistics.push_back(resolvedIn(scope, view.density.statistic));
    }

    m_queries.push_back({table.table, table.where(), plain});
    m_brushings.emplace_back();
    for (const Expression& cut : cuts) {
        const std::optional<Brushing> brushing = view.density.isCount() ? brushingOf(cut, known) : std::nullopt;
        AggregateRequest request = plain;
        for (std::vector<Expression>& keys : request.groupings) {
            if (brushing && keys[0] != m_keys[brushing->key]) {
                keys.insert(keys.begin(), m_keys[brushing->key]);
                request.mostGroups = limits::groups;
            }
        }
        m_queries.push_back({table.table, brushing ? table.where() : table.where(cut), request});
        m_brushings.push_back(brushing);
    }
}

std::optional<BarChartPlan::Brushing> BarChartPlan::brushingOf(const Expression& cut,
                                                               std::span<const BarChart> known) const {
    for (std::size_t key = 0; known.size() == m_keys.size() && key < m_keys.size(); ++key) {
        bool usesOthers = false;
        const std::function<Expression(const Expression&)> reworded = [&](const Expression& part) {
            usesOthers |=
                part != m_keys[key] && (part.kind() == Expression::Kind::Name || part.isCallOf(rowListFunction, 1));
            return part == m_keys[key] ? Expression::named(brushedName) : part.mapArguments(reworded);
        };
        const Expression condition = reworded(cut);
        if (!usesOthers && std::ranges::all_of(known, [&](const BarChart& other) {
                return &other == &known[key] || other.values.size() * known[key].values.size() <= mostPhantomGroups;
            })) {
            return Brushing{key, condition};
        }
    }
    return std::nullopt;
}

std::vector<BarChart> BarChartPlan::charts(std::span<const Answer> answers) const {
    std::vector<BarChart> made;
    for (std::size_t key = 0; key < m_keys.size(); ++key) {
        BarChart& chart =
            made.emplace_back(BarChart{m_columns[key], barValuesOf(answers[0].as<Aggregates>()->groups[key])});
        std::map<Value, std::size_t> places;
        for (const Value& value : chart.values) {
            places.emplace(value, places.size());
        }

        for (std::size_t layer = 0; layer < answers.size(); ++layer) {
            const Groups& groups = answers[layer].as<Aggregates>()->groups[key];
            const auto& request = std::get<AggregateRequest>(m_queries[layer].request);
            const std::size_t counts = request.groupings[key].size();
            const std::vector<bool> isTaken = m_brushings[layer] ? brushedGroups(groups, m_brushings[layer]->condition)
                                                                 : std::vector(groups.size(), true);
            BarChart::Series series{std::vector<std::int64_t>(places.size()), std::vector(places.size(), nullNumber)};
            for (std::size_t group = 0; group < groups.size(); ++group) {
                // One estimate may have a value that another lacks.
                if (const auto place = isTaken[group] ? places.find(groups.at(counts - 1, group)) : places.end();
                    place != places.end()) {
                    const std::int64_t rows = series.rows[place->second] +=
                        groups.values[counts].values<std::int64_t>()[group];
                    series.heights[place->second] = request.statistics.size() > 1
                                                        ? toDouble(groups.at(counts + 1, group))
                                                        : static_cast<double>(rows);
                }
            }
            chart.series.push_back(std::move(series));
        }
    }
    return made;
}

RowsRequest sampleOfKeys(const TableInfo& table) {
    constexpr std::size_t mostCandidates = 100;
    std::vector<ColumnInfo> columns = table.columns;
    std::erase_if(columns, [](const ColumnInfo& column) {
        return !column.isReadable() || column.isArray() || isIdentifier(column);
    });
    std::ranges::stable_sort(columns, {}, [](const ColumnInfo& column) {
        return !isFloat(column.type) ? 0 : column.unit == "mag" ? 1 : 2;
    });
    RowsRequest request{.limit = 2000};
    for (const ColumnInfo& column : std::span(columns).first(std::min(columns.size(), mostCandidates))) {
        const Expression name = Expression::named(column.name);
        request.expressions.push_back(isFloat(column.type) ? Expression::call("floor", {name}) : name);
    }
    return request;
}

std::vector<Expression> usualKeys(const RowsRequest& request, const Batch* sample) {
    constexpr std::size_t usualCharts = 4;
    constexpr std::size_t fewValues = 60;
    std::vector<Expression> keys;
    for (std::size_t column = 0; sample != nullptr && column < sample->columns.size() && keys.size() < usualCharts;
         ++column) {
        std::set<Value> values;
        for (std::size_t row = 0; row < sample->rows && values.size() <= fewValues; ++row) {
            values.insert(valueAt(sample->columns[column], row));
        }
        if (values.size() > 1 && values.size() <= fewValues) {
            keys.push_back(request.expressions[column]);
        }
    }
    for (const Expression& other : request.expressions) {
        if (keys.size() < 2 && std::ranges::count(keys, other) == 0) {
            keys.push_back(other);
        }
    }
    keys.resize(std::max<std::size_t>(keys.size(), 2), Expression::literal(std::int64_t{0}));
    return keys;
}

} // namespace milliard
