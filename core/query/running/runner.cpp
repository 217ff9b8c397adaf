#include "core/query/running/runner.h"

#include "core/base/text.h"
#include "core/query/meaning/shapes.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace milliard::adql {
namespace {

Expression substituted(const Expression& expression, const std::map<std::string, Expression>& values) {
    if (expression.kind() != Expression::Kind::Name) {
        return expression.mapArguments([&](const Expression& argument) { return substituted(argument, values); });
    }
    const auto value = values.find(expression.name());
    return value != values.end() ? value->second : expression;
}

std::int64_t saturatedSum(std::int64_t a, std::int64_t b) {
    return a + std::min(b, INT64_MAX - a);
}

} // namespace

std::optional<Nearness> Nearness::in(const Expression& condition) {
    const bool isBelow = condition.isCallOf("<", 2) || condition.isCallOf("<=", 2);
    if (!isBelow && !condition.isCallOf(">", 2) && !condition.isCallOf(">=", 2)) {
        return std::nullopt;
    }
    const Expression& angle = condition.arguments()[isBelow ? 0 : 1];
    if (!angle.isCallOf("separation", 4)) {
        return std::nullopt;
    }
    const std::vector<Expression>& at = angle.arguments();
    return Nearness{{{{at[0], at[1]}, {at[2], at[3]}}}, condition.arguments()[isBelow ? 1 : 0]};
}

Expression Runner::Rows::inTable(const Expression& expression) const {
    return substituted(expression, values);
}

std::vector<Definition> Runner::Rows::inTable(std::vector<Definition> columns) const {
    for (Definition& column : columns) {
        column.expression = inTable(column.expression);
    }
    return columns;
}

Extract Runner::Rows::extract(const Symbols& symbols) const {
    Extract part{table, conditions.empty() ? std::nullopt : std::optional(connected("and", conditions))};
    for (const std::string& symbol : symbols) {
        part.columns.push_back({symbol, values.at(symbol)});
    }
    return part;
}

Sorting Runner::Rows::sorting(std::vector<Definition> columns) const {
    Sorting copy{extract({}), order, limit, offset};
    copy.from.columns = std::move(columns);
    return copy;
}

std::string Runner::Rows::description() const {
    std::string text =
        label + (conditions.empty() ? "" : fmt::format(" (where {})", connected("and", conditions).text()));
    for (const SortKey& key : order) {
        text += fmt::format("{} {}{}", &key == order.data() ? ", sorted by" : ",", key.expression.text(),
                            key.isDescending ? " descending" : "");
    }
    text += offset > 0 ? fmt::format(", without the first {}", withCommas(offset)) : "";
    return text + (limit < INT64_MAX ? fmt::format(", only the first {}", withCommas(limit)) : "");
}

std::pair<Sorting, std::string> Runner::run(const Plan& plan) {
    Symbols wanted;
    for (const Definition& column : plan.columns) {
        addSymbols(column.expression, wanted);
    }
    const Rows rows = rowsOf(*plan.root, wanted, {});
    return {rows.sorting(rows.inTable(plan.columns)), rows.description()};
}

Runner::Rows Runner::rowsOf(const Operator& step, const Symbols& wanted, const Conditions& conditions) {
    return std::visit([&](const auto& how) { return rowsOf(how, wanted, conditions); }, step.how);
}

Runner::Rows Runner::uncutRowsOf(const Operator& step, const Symbols& wanted, const Conditions& conditions) {
    Rows rows = uncut(rowsOf(step, wanted, conditions), wanted);
    rows.order.clear();
    return rows;
}

Runner::Rows Runner::rowsOf(const Scan& scan, const Symbols& wanted, const Conditions& conditions) {
    const TableState& state = *scan.table;
    const Symbols used = alsoFor(wanted, conditions);
    Rows rows{state.stored, state.title};
    std::vector<Expression> evaluated;
    for (const Definition& column : scan.columns) {
        if (used.contains(column.name)) {
            rows.values.emplace(column.name, evaluated.emplace_back(column.expression));
        }
    }
    rows.table = state.extract("", evaluated).table;
    rows.conditions = conjuncts(state.where().value_or(Expression::literal(true)));
    rows = restricted(std::move(rows), wanted, conditions);

    const auto countSymbols = [](const SkyColumns& position) {
        return symbolsIn(std::array{position.longitude, position.latitude}).size();
    };
    for (const Expression& condition : rows.conditions) {
        const std::optional<Nearness> cone = Nearness::in(condition);
        for (std::size_t side = 0; cone && constantValue(cone->reach) && side < 2; ++side) {
            if (countSymbols(cone->positions[side]) == 2 && countSymbols(cone->positions[1 - side]) == 0) {
                m_prepareCone(state, cone->positions[side]);
            }
        }
    }
    return rows;
}

Runner::Rows Runner::rowsOf(const Restrict& step, const Symbols& wanted, Conditions conditions) {
    std::ranges::copy(conjuncts(step.condition), std::back_inserter(conditions));
    return rowsOf(*step.input, wanted, conditions);
}

Runner::Rows Runner::rowsOf(const Extend& step, const Symbols& wanted, Conditions conditions) {
    std::map<std::string, Expression> meanings;
    Symbols needed = among(wanted, step.input->symbols);
    for (const Definition& column : step.columns) {
        meanings.emplace(column.name, column.expression);
        if (wanted.contains(column.name)) {
            addSymbols(column.expression, needed);
        }
    }
    for (Expression& condition : conditions) {
        condition = substituted(condition, meanings);
    }
    Rows rows = rowsOf(*step.input, needed, conditions);
    for (const Definition& column : step.columns) {
        if (wanted.contains(column.name)) {
            rows.values[column.name] = rows.inTable(column.expression);
        }
    }
    return rows;
}

Runner::Rows Runner::rowsOf(const Number& step, const Symbols& wanted, const Conditions& conditions) {
    Conditions before;
    Conditions after;
    for (const Expression& condition : conditions) {
        (condition.mentions(step.symbol) ? after : before).push_back(condition);
    }
    const Symbols needed = among(alsoFor(wanted, after), step.input->symbols);
    return restricted(numbered(rowsOf(*step.input, needed, before), step.symbol), wanted, after);
}

Runner::Rows Runner::rowsOf(const Order& step, const Symbols& wanted, const Conditions& conditions) {
    Symbols needed = alsoFor(wanted, conditions);
    for (const SortKey& key : step.keys) {
        addSymbols(key.expression, needed);
    }
    const bool cuts = step.offset > 0 || step.limit < INT64_MAX;
    Rows rows = rowsOf(*step.input, needed, cuts ? Conditions() : conditions);
    if (!step.keys.empty()) {
        rows = uncut(std::move(rows), needed);
        rows.order = step.keys;
        for (SortKey& key : rows.order) {
            key.expression = rows.inTable(key.expression);
        }
    }
    rows.offset = saturatedSum(rows.offset, step.offset);
    rows.limit =
        std::min(step.limit, rows.limit == INT64_MAX ? INT64_MAX : std::max<std::int64_t>(rows.limit - step.offset, 0));
    return restricted(std::move(rows), wanted, cuts ? conditions : Conditions());
}

Runner::Rows Runner::rowsOf(const Stack& stack, const Symbols& wanted, const Conditions& conditions) {
    Stacking stacking;
    std::vector<std::string> descriptions;
    const Symbols needed = alsoFor(wanted, conditions);
    for (const Extend& part : stack.parts) {
        const Rows rows = uncut(rowsOf(part, needed, conditions), needed);
        stacking.parts.push_back(rows.extract(wanted));
        descriptions.push_back(rows.description());
    }
    return made({stacking}, wanted, fmt::format("stack {}", fmt::join(descriptions, " on ")));
}

Runner::Rows Runner::rowsOf(const Repeat& step, const Symbols& wanted, const Conditions& conditions) {
    const Rows rows = uncutRowsOf(*step.input, alsoFor(wanted, {&step.copies, 1}), conditions);
    return made({Repeating{rows.extract(wanted), rows.inTable(step.copies)}}, wanted,
                fmt::format("repeat each row of {} {} times", rows.description(), step.copies.text()));
}

Runner::Rows Runner::made(const Derivation& derivation, const Symbols& columns, const std::string& description) {
    Rows rows{m_derive(derivation, description), fmt::format("step {}", ++m_steps)};
    for (const std::string& symbol : columns) {
        rows.values.emplace(symbol, Expression::named(symbol));
    }
    return rows;
}

Runner::Rows Runner::uncut(Rows rows, const Symbols& wanted) {
    return rows.isCut() ? made({rows.sorting(rows.extract(wanted).columns)}, wanted, "copy " + rows.description())
                        : std::move(rows);
}

Runner::Rows Runner::restricted(Rows rows, const Symbols& wanted, const Conditions& conditions) {
    if (!conditions.empty()) {
        rows = uncut(std::move(rows), alsoFor(wanted, conditions));
    }
    for (const Expression& condition : conditions) {
        rows.conditions.push_back(rows.inTable(condition));
    }
    return rows;
}

Runner::Rows Runner::numbered(Rows rows, const std::string& symbol) {
    const Rows withNumbers = made({Numbering{rows.table, symbol}}, {symbol}, "number the rows of " + rows.label);
    rows.table = withNumbers.table;
    rows.label = withNumbers.label;
    rows.values[symbol] = Expression::named(symbol);
    return rows;
}

std::string Runner::newSymbol() {
    return fmt::format("#{}", ++m_symbols);
}

Symbols Runner::alsoFor(Symbols symbols, std::span<const Expression> expressions) {
    symbols.merge(symbolsIn(expressions));
    return symbols;
}

Symbols Runner::among(const Symbols& symbols, const Symbols& provided) {
    Symbols both;
    std::ranges::set_intersection(symbols, provided, std::inserter(both, both.end()));
    return both;
}

} // namespace milliard::adql
