#include "core/query/meaning/plan.h"

#include <algorithm>

namespace milliard::adql {
namespace {

const Expression* firstStranger(const Expression& expression, const Symbols& known) {
    if (expression.kind() == Expression::Kind::Name && !known.contains(expression.name())) {
        return &expression;
    }
    for (const Expression& argument : expression.arguments()) {
        if (const Expression* stranger = firstStranger(argument, known)) {
            return stranger;
        }
    }
    return nullptr;
}

Symbols checked(Symbols known, const Expression& expression) {
    if (const Expression* stranger = firstStranger(expression, known)) {
        refuse("a subquery that uses an outer query's column anywhere but in its own WHERE", stranger->position());
    }
    return known;
}

Symbols united(const Operator& left, const Operator& right) {
    Symbols both = left.symbols;
    both.insert(right.symbols.begin(), right.symbols.end());
    return both;
}

Symbols with(Symbols symbols, std::span<const Definition> columns) {
    for (const Definition& column : columns) {
        symbols.insert(column.name);
    }
    return symbols;
}

Symbols checked(Symbols known, std::span<const Definition> columns) {
    for (const Definition& column : columns) {
        known = checked(std::move(known), column.expression);
    }
    return known;
}

struct Provided {
    Symbols operator()(const Scan& scan) const { return with({}, scan.columns); }
    Symbols operator()(const Restrict& step) const { return checked(step.input->symbols, step.condition); }
    Symbols operator()(const Extend& step) const {
        return with(checked(step.input->symbols, step.columns), step.columns);
    }
    Symbols operator()(const Number& step) const { return with(step.input->symbols, {{{step.symbol}}}); }
    Symbols operator()(const Join& join) const { return checked(united(*join.left, *join.right), join.condition); }
    Symbols operator()(const Repeat& step) const { return checked(step.input->symbols, step.copies); }

    Symbols operator()(const Flag& flag) const {
        checked(united(*flag.input, *flag.inner), flag.condition);
        return with(flag.input->symbols, {{{flag.symbol}}});
    }

    Symbols operator()(const Group& group) const {
        Symbols known = checked(group.input->symbols, group.keys);
        Symbols made = with({}, group.keys);
        for (const Aggregate& aggregate : group.aggregates) {
            for (const Expression& argument : aggregate.statistic.arguments) {
                known = checked(std::move(known), argument);
            }
            made.insert(aggregate.symbol);
        }
        return made;
    }

    Symbols operator()(const Order& order) const {
        Symbols known = order.input->symbols;
        for (const SortKey& key : order.keys) {
            known = checked(std::move(known), key.expression);
        }
        return known;
    }

    Symbols operator()(const Stack& stack) const {
        for (const Extend& part : stack.parts) {
            checked(part.input->symbols, part.columns);
        }
        return with({}, stack.parts[0].columns);
    }
};

void addConjuncts(const Expression& condition, std::vector<Expression>& found) {
    if (condition.isCallOf("and", 2)) {
        addConjuncts(condition.arguments()[0], found);
        addConjuncts(condition.arguments()[1], found);
    } else if (condition.value() != Value(true)) {
        found.push_back(condition);
    }
}

} // namespace

OperatorPtr Operator::make(How how) {
    Symbols symbols = std::visit(Provided(), how);
    return std::make_shared<Operator>(Operator{std::move(how), std::move(symbols)});
}

bool Operator::provides(const Expression& expression) const {
    return firstStranger(expression, symbols) == nullptr;
}

void addSymbols(const Expression& expression, Symbols& symbols) {
    if (expression.kind() == Expression::Kind::Name) {
        symbols.insert(expression.name());
    }
    for (const Expression& argument : expression.arguments()) {
        addSymbols(argument, symbols);
    }
}

Symbols symbolsIn(std::span<const Expression> expressions) {
    Symbols symbols;
    for (const Expression& expression : expressions) {
        addSymbols(expression, symbols);
    }
    return symbols;
}

std::vector<Expression> conjuncts(const Expression& condition) {
    std::vector<Expression> found;
    addConjuncts(condition, found);
    return found;
}

Expression connected(const std::string& connective, std::span<const Expression> conditions) {
    if (conditions.size() < 2) {
        return conditions.empty() ? Expression::literal(true) : conditions[0];
    }
    const std::size_t half = (conditions.size() + 1) / 2;
    return Expression::call(connective, {connected(connective, conditions.first(half)),
                                         connected(connective, conditions.subspan(half))})
        .at(conditions[half].position());
}

Expression filledIn(std::string_view formula, std::span<const Expression> arguments, std::size_t position) {
    const std::function<Expression(const Expression&)> fill = [&](const Expression& part) {
        return part.kind() == Expression::Kind::Name ? arguments[part.name()[0] - 'a']
                                                     : part.mapArguments(fill).at(position);
    };
    return fill(Expression::parse(formula));
}

void refuse(std::string_view what, std::size_t position) {
    throw ExpressionError(fmt::format("this is valid ADQL, but Milliard cannot run {}", what), position);
}

} // namespace milliard::adql
