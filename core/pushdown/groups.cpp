// Summaries, categories and group-bys.

#include "core/aggregate/aggregator.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/pushdown/answers.h"
#include "core/pushdown/measure.h"
#include "core/table/column_builder.h"

namespace milliard::pushdown {
namespace {

Chunk columnAt(std::size_t place, const std::vector<Row>& rows, const ColumnInfo& column, ChunkBuffer& buffer) {
    ColumnBuilder builder(column);
    for (const Row& row : rows) {
        const Value value = asType(row[place], column.type);
        visitType(column.type, [&]<class T>(T) {
            std::visit(
                [&]<class Held>(const Held& held) {
                    if constexpr (std::is_constructible_v<T, const Held&>) {
                        builder.add(static_cast<T>(held));
                    }
                },
                value);
        });
        builder.endCell();
    }
    return buffer.copy(builder.chunk());
}

/// The keys and then the statistics of each group, in the order of the keys. Adds its rows to `total`.
std::vector<Row> groupsBy(const std::vector<Expression>& keys, const AggregateRequest& request, Conversation& talk,
                          std::int64_t& total) {
    Select select{.limit = static_cast<std::int64_t>(request.mostGroups) + 1};
    std::vector<std::size_t> places(keys.size());
    std::ranges::transform(keys, places.begin(),
                           [&](const Expression& key) { return select.addPlain(talk.sql().key(key)); });
    const std::size_t count = select.add({Output::Kind::Count});
    std::vector<Measure> measures;
    measures.reserve(request.statistics.size());
    for (const Statistic& statistic : request.statistics) {
        measures.emplace_back(statistic, talk, select);
    }
    std::vector<Row> groups = talk.rowsOf(select);
    if (groups.size() > request.mostGroups) {
        fail("there are more than {} groups", withCommas(static_cast<std::int64_t>(request.mostGroups)));
    }
    for (Row& row : groups) {
        total += asCount(row[count]);
        Row values;
        std::ranges::transform(places, std::back_inserter(values), [&](std::size_t place) { return row[place]; });
        std::ranges::transform(measures, std::back_inserter(values),
                               [&](const Measure& measure) { return measure.valueIn(row); });
        row = std::move(values);
    }
    std::ranges::sort(groups, [](const Row& a, const Row& b) {
        return std::ranges::lexicographical_compare(
            a, b, [](const Value& x, const Value& y) { return x != Value() && (y == Value() || x < y); });
    });
    return groups;
}

} // namespace

Summary answer(const SummaryRequest& request, Conversation& talk) {
    using enum Statistic::Kind;
    if (request.expressions.empty()) {
        return {talk.countRows()};
    }
    Select select{{{Output::Kind::Count}}};
    std::vector<Measure> measures;
    for (const Expression& expression : request.expressions) {
        for (const Statistic::Kind kind : {Count, Min, Max, Mean, Deviation}) {
            measures.emplace_back(Statistic{kind, {expression}}, talk, select);
        }
    }
    const Row totals = talk.totalsOf(select);
    Summary summary{asCount(totals[0])};
    auto measure = measures.begin();
    for (const Expression& expression : request.expressions) {
        const auto next = [&] { return (measure++)->valueIn(totals); };
        const bool isSingle = talk.typeOf(expression) == DataType::Float32;
        const auto extreme = [&] { return isSingle ? asType(next(), DataType::Float32) : next(); };
        summary.columns.push_back({asCount(next()), extreme(), extreme(), toDouble(next()), toDouble(next())});
    }
    return summary;
}

Categories answer(const CategoriesRequest& request, Conversation& talk) {
    requireText(compile(request.expression, talk.table()));
    const std::vector<Row> groups =
        talk.rowsOf({.outputs = {{Output::Kind::Plain, {talk.sql().value(request.expression)}}, {Output::Kind::Count}},
                     .conditions = {talk.sql().where(isKnown(request.expression))},
                     .limit = limits::categories + 1});
    if (groups.size() > limits::categories) {
        fail("{} has more than {} different values, too many for a bar each", request.expression.text(),
             withCommas(limits::categories));
    }
    Categories categories;
    for (const Row& group : groups) {
        // A VOTable cannot tell an empty text from none.
        categories.counts[group[0] == Value() ? "" : toText(group[0])] += asCount(group[1]);
    }
    return categories;
}

Aggregates answer(const AggregateRequest& request, Conversation& talk) {
    // That of no rows has the columns' names and types.
    Aggregates result{.groups = Aggregator(request, talk.table(), {.costs = aggregate::Costs()}).result().groups};
    for (std::size_t index = 0; index < result.groups.size(); ++index) {
        result.rows = 0;
        const std::vector<Row> rows = groupsBy(request.groupings[index], request, talk, result.rows);
        Groups& groups = result.groups[index];
        const auto storage = std::make_shared<std::vector<ChunkBuffer>>(groups.columns.size());
        for (std::size_t place = 0; place < groups.columns.size(); ++place) {
            // A sum that its integers cannot hold has come as a double.
            ColumnInfo& column = groups.columns[place];
            const std::size_t keys = request.groupings[index].size();
            const auto isDouble = [&](const Row& row) { return std::holds_alternative<double>(row[place]); };
            if (place >= keys && request.statistics[place - keys].kind == Statistic::Kind::Sum &&
                std::ranges::any_of(rows, isDouble)) {
                column.type = DataType::Float64;
            }
            groups.values[place] = columnAt(place, rows, column, (*storage)[place]);
        }
        groups.storage = storage;
    }
    return result;
}

} // namespace milliard::pushdown
