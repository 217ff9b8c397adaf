#include "core/query/running/runner.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace milliard::adql {

Runner::Rows Runner::grouped(const Rows& input, const std::vector<Definition>& keys,
                             const std::vector<Aggregate>& aggregates) {
    Grouping grouping{input.extract({})};
    grouping.from.columns = input.inTable(keys);
    Symbols columns;
    std::string description = (keys.empty() ? "sum up " : "group ") + input.description();
    for (const Definition& key : grouping.from.columns) {
        description += (columns.empty() ? " by " : ", ") + key.expression.text();
        columns.insert(key.name);
    }
    for (const Aggregate& aggregate : aggregates) {
        Statistic& statistic = grouping.statistics.emplace_back(aggregate.statistic);
        for (Expression& argument : statistic.arguments) {
            argument = input.inTable(argument);
        }
        description += (grouping.names.empty() ? ", giving " : ", ") + statistic.text();
        columns.insert(grouping.names.emplace_back(aggregate.symbol));
    }
    return made({grouping}, columns, description);
}

/// For what our accumulators lack. The rows are grouped by the argument too, which leaves its distinct values in order.
Runner::Rows Runner::groupedAgain(const Rows& input, std::vector<Definition> keys, const Aggregate& aggregate) {
    const Expression value = Expression::named(aggregate.symbol);
    keys.push_back({aggregate.symbol, aggregate.statistic.arguments[0]});
    Rows values = grouped(input, keys, {});
    keys.pop_back();
    for (Definition& key : keys) {
        key.expression = Expression::named(key.name);
    }
    if (aggregate.isDistinct) {
        return grouped(values, keys, {{aggregate.symbol, {aggregate.statistic.kind, {value}}}});
    }

    const Expression place = Expression::named(newSymbol());
    const Expression best = Expression::named(newSymbol());
    values = numbered(std::move(values), place.name());
    const Expression placeOfText = Expression::call("if", {Expression::call("is null", {value}), Expression(), place});
    Rows bests = grouped(values, keys, {{best.name(), {aggregate.statistic.kind, {placeOfText}}}});
    bests.values = {{best.name(), best}};
    return paired(bests, values, {Expression::call("=", {best, place})}, Keep::Left, {aggregate.symbol});
}

Runner::Rows Runner::rowsOf(const Group& group, const Symbols& wanted, const Conditions& conditions) {
    const Symbols kept = alsoFor(wanted, conditions);
    Symbols needed;
    for (const Definition& key : group.keys) {
        addSymbols(key.expression, needed);
    }
    std::vector<Aggregate> plain;
    std::vector<Aggregate> special;
    for (const Aggregate& aggregate : group.aggregates) {
        if (kept.contains(aggregate.symbol)) {
            needed.merge(symbolsIn(aggregate.statistic.arguments));
            (aggregate.isDistinct || aggregate.isExtremeOfText ? special : plain).push_back(aggregate);
        }
    }

    const Rows input = uncutRowsOf(*group.input, needed, {});
    Rows rows = grouped(input, group.keys, plain);
    // Groups come in the order of their keys, so those of one number belong together, even where a key is null.
    for (const Aggregate& aggregate : special) {
        Symbols columns{aggregate.symbol};
        for (const auto& [symbol, value] : rows.values) {
            columns.insert(symbol);
        }
        Rows more = groupedAgain(input, group.keys, aggregate);
        std::erase_if(more.values, [&](const auto& column) { return column.first != aggregate.symbol; });
        const std::vector numbers{Expression::named(newSymbol()), Expression::named(newSymbol())};
        rows = numbered(std::move(rows), numbers[0].name());
        rows = paired(rows, numbered(std::move(more), numbers[1].name()), {Expression::call("=", numbers)}, Keep::Inner,
                      among(columns, kept));
    }
    return restricted(std::move(rows), wanted, conditions);
}

} // namespace milliard::adql
