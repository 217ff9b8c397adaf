#include "core/base/text.h"
#include "core/query/meaning/binder.h"

#include <algorithm>
#include <cmath>

namespace milliard::adql {
namespace {

/// `1 = CONTAINS(…)` is the test itself, in which an index or a cross-match can then find a cone.
std::optional<Expression> bareTest(const std::string& comparison, const Expression& flag, const Expression& other) {
    const bool isTest =
        flag.isCallOf("int32", 1) && (flag.arguments()[0].isCallOf("<=", 2) || flag.arguments()[0].isCallOf("and", 2) ||
                                      flag.arguments()[0].isCallOf("in_sky_polygon", 3));
    const double number = toDouble(other.value());
    if (!isTest || (number != 0 && number != 1) || (comparison != "=" && comparison != "!=")) {
        return std::nullopt;
    }
    return (number == 1) == (comparison == "=") ? flag.arguments()[0] : Expression::call("not", flag.arguments());
}

/// The plain cone around `3600 * DISTANCE(…) < 1` and its like, which an index or a cross-match can then find.
std::optional<Expression> impliedCone(const std::string& comparison, const std::vector<Expression>& values) {
    const bool isBelow = comparison.starts_with('<') || comparison == "BETWEEN";
    if (!isBelow && !comparison.starts_with('>')) {
        return std::nullopt;
    }
    Expression angle = isBelow ? values.front() : values.back();
    double scale = 1;
    while (angle.isCallOf("*", 2) || angle.isCallOf("with_unit", 2)) {
        const std::vector<Expression> factors = angle.arguments();
        const std::size_t constant = constantValue(factors[0]) ? 0 : 1;
        scale *= angle.name() == "*" ? toDouble(constantValue(factors[constant]).value_or(Value())) : 1;
        angle = factors[1 - constant];
    }
    if (!angle.isCallOf("separation", 4) || !std::isnormal(scale) || scale < 0 ||
        (values.size() == 2 && std::ranges::count(values, angle) > 0)) {
        return std::nullopt;
    }
    const Expression reach =
        Expression::call("*", {isBelow ? values.back() : values.front(), Expression::literal((1 + 1e-6) / scale)});
    return Expression::call("<=", {angle, reach});
}

/// Archives compare their booleans with text.
Expression asFlag(const Expression& value) {
    const auto* text = std::get_if<std::string>(&value.value());
    const std::string word = text != nullptr ? lowered(*text) : "";
    const bool isTrue = word == "true" || word == "t";
    return isTrue || word == "false" || word == "f" ? Expression::literal(isTrue) : value;
}

} // namespace

Expression Binder::condition(const Term& term, Block& block) {
    try {
        Expression whole = predicate(term, block, false);
        describe(whole);
        return whole;
    } catch (const ExpressionError&) {
        throw;
    } catch (const Error& error) {
        throw ExpressionError(error.what(), term.position);
    }
}

Expression Binder::predicate(const Term& term, Block& block, bool isNegated) {
    if (term.kind == Term::Kind::Exists) {
        return hasPartner(bindSubquery(*term.subquery, &block), Expression::literal(true), block).at(term.position);
    }
    if (term.kind == Term::Kind::InSubquery) {
        return inSubquery(term, block, isNegated).at(term.position);
    }
    if (term.name == "NOT") {
        return Expression::call("not", {predicate(term.arguments[0], block, !isNegated)}).at(term.position);
    }
    if (term.name == "AND" || term.name == "OR") {
        std::vector<Expression> parts(term.arguments.size());
        std::ranges::transform(term.arguments, parts.begin(),
                               [&](const Term& part) { return predicate(part, block, isNegated); });
        return connected(lowered(term.name), parts);
    }
    if (term.name == "REGION") {
        if (!block.input.position) {
            throw ExpressionError("no table here has columns that look like right ascension and declination; write "
                                  "1 = CONTAINS(POINT(ra, dec), REGION(…))",
                                  term.position);
        }
        return contains(*block.input.position, shape(term, block), term.position);
    }
    return comparison(term, block).at(term.position);
}

Expression Binder::comparison(const Term& term, Block& block) {
    std::vector<Expression> values(term.arguments.size());
    std::ranges::transform(term.arguments, values.begin(),
                           [&](const Term& argument) { return scalar(argument, block); });
    if (term.name == "LIKE" || term.name == "ILIKE") {
        for (Expression& text : values) {
            text = term.name == "LIKE" ? text : Expression::call("lower", {text}).at(text.position());
        }
        return Expression::call("like", values);
    }
    if (values.size() == 2 && std::ranges::any_of(term.arguments, [](const Term& side) {
            return side.kind == Term::Kind::Literal && side.value == Value();
        })) {
        warn("a comparison with NULL is true for no row; write IS NULL or IS NOT NULL");
    }
    if (values.size() == 2) {
        for (const std::size_t side : {0, 1}) {
            if (const std::optional<Expression> test = bareTest(term.name, values[side], values[1 - side])) {
                return *test;
            }
            values[side] = describe(values[1 - side]).type == DataType::Bool ? asFlag(values[side]) : values[side];
        }
    }
    const Expression test =
        Expression::call(term.name == "BETWEEN" ? "from" : lowered(term.name), values).at(term.position);
    const std::optional<Expression> cone = impliedCone(term.name, values);
    return cone ? Expression::call("and", {test, *cone}) : test;
}

Expression Binder::inSubquery(const Term& term, Block& block, bool isNegated) {
    const Expression subject = scalar(term.arguments[0], block);
    const Relation inner = bindSubquery(*term.subquery, &block);
    if (inner.fields.size() != 1) {
        throw ExpressionError(fmt::format("the subquery of IN must select one column, not {}", inner.fields.size()),
                              term.position);
    }
    const Expression member = inner.fields[0].value.stored();
    const Expression equality = Expression::call("=", {subject, member}).at(term.position);
    describe(equality);
    Expression isAmong = hasPartner(inner, equality, block);
    if (!isNegated) {
        return isAmong;
    }
    // It is false only if no comparison is unknown: a null on either side may stand for the other's value.
    const Expression meetsNull = hasPartner(inner, Expression::call("is null", {member}), block);
    const Expression isNullAndMeetsAny = hasPartner(inner, Expression::call("is null", {subject}), block);
    return connected("or", std::array{isAmong, meetsNull, isNullAndMeetsAny});
}

Expression Binder::hasPartner(const Relation& inner, const Expression& condition, Block& block) {
    std::vector<Expression> conditions = inner.correlations;
    conditions.push_back(condition);
    const std::string symbol = newSymbol(fmt::format("found#{}", m_symbols.columns.size()), {.type = DataType::Bool});
    block.attachments.push_back(
        {connected("and", conditions), [symbol, root = inner.root](OperatorPtr input, Expression on) {
             return Flag{std::move(input), root, std::move(on), symbol};
         }});
    return Expression::named(symbol);
}

Operand Binder::scalarSubquery(const Term& term, Block& block) {
    const Relation inner = asTable(bindSubquery(*term.subquery, &block));
    if (inner.fields.size() != 1 || !inner.hasAtMostOneRow) {
        fail("a subquery that stands for a value must select one column, with TOP 1 or as an aggregate without GROUP "
             "BY");
    }
    block.attachments.push_back({Expression::literal(true), [root = inner.root](OperatorPtr input, Expression on) {
                                     return Join{std::move(input), root, std::move(on), Keep::Left};
                                 }});
    return inner.fields[0].value;
}

} // namespace milliard::adql
