// Logic, choices, comparisons and regions.

#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/pushdown/clickhouse/translator.h"
#include "core/query/dialects/dialect.h"
#include "core/sky/healpix.h"

#include <fmt/format.h>

namespace milliard::clickhouse {
namespace {

/// So that a long chain needs no brackets.
void gatherOperands(const Expression& part, const std::string& connective, std::vector<Expression>& operands) {
    if (!part.isCallOf(connective, 2)) {
        operands.push_back(part);
        return;
    }
    for (const Expression& side : part.arguments()) {
        gatherOperands(side, connective, operands);
    }
}

template <class Vertex>
std::vector<Vertex> pairsOf(std::span<const double> numbers) {
    std::vector<Vertex> vertices;
    for (std::size_t index = 0; index + 1 < numbers.size(); index += 2) {
        vertices.push_back({numbers[index], numbers[index + 1]});
    }
    return vertices;
}

} // namespace

Term Translator::connected(const Expression& call, bool isConjunction) {
    std::vector<Expression> operands;
    for (const Expression& side : call.arguments()) {
        gatherOperands(side, isConjunction ? "and" : "or", operands);
    }
    std::vector<std::string> trues;
    std::vector<std::string> falses;
    for (const Expression& operand : operands) {
        Term term = converted(operand, DataType::Bool);
        trues.push_back(std::move(term.value));
        falses.push_back(std::move(term.isFalse));
    }
    const std::string isTrue = isConjunction ? allOf(trues) : anyOf(trues);
    const std::string isFalse = isConjunction ? anyOf(falses) : allOf(falses);
    return {DataType::Bool, isTrue, negated(anyOf({isTrue, isFalse})), isFalse};
}

std::optional<Term> Translator::ofLogic(const Expression& call, DataType type) {
    const std::string& name = call.name();
    if (name == "and" || name == "or" || ((name == "&" || name == "|") && type == DataType::Bool)) {
        return connected(call, name == "and" || name == "&");
    }
    if (name == "not" || name == "is true") {
        const Term term = converted(call.arguments()[0], DataType::Bool);
        return name == "not" ? Term{type, term.isFalse, term.isNull, term.value} : testTerm(term.value, "0");
    }
    return name == "is null" ? std::optional(testTerm(termOf(call.arguments()[0]).isNull, "0")) : std::nullopt;
}

std::optional<Term> Translator::ofChoice(const Expression& call, DataType type) {
    const std::string& name = call.name();
    const Operands operands = call.arguments();
    if (name == "nullif") {
        const Expression isEqual = Expression::call("is true", {Expression::call("=", call.arguments())});
        return converted(Expression::call("if", {isEqual, Expression(), operands[0]}), type);
    }
    if (name == "coalesce" || name == "min" || name == "max") {
        const auto ofPart = [&](Operands part) {
            return part.size() == 1 ? part[0] : Expression::call(name, {part.begin(), part.end()});
        };
        const std::string_view formula = name == "min"   ? "if(a < b, a, b)"
                                         : name == "max" ? "if(a > b, a, b)"
                                                         : "if(a is null, b, a)";
        const std::size_t half = operands.size() / 2;
        return converted(
            adql::filledIn(formula, std::array{ofPart(operands.first(half)), ofPart(operands.subspan(half))}), type);
    }
    if (name != "if") {
        return std::nullopt;
    }
    const Term condition = converted(operands[0], DataType::Bool);
    const Term a = converted(operands[1], type);
    const Term b = converted(operands[2], type);
    const auto either = [&](const std::string& ifTrue, const std::string& ifFalse) {
        return ifTrue == ifFalse ? ifTrue : fmt::format("if({}, {}, {})", condition.value, ifTrue, ifFalse);
    };
    const std::string value = either(a.value, b.value);
    if (isFloat(type)) {
        return realTerm(condition.isNull == "0" ? value : fmt::format("if({}, nan, {})", condition.isNull, value));
    }
    const std::string isNull = anyOf({condition.isNull, either(a.isNull, b.isNull)});
    return type == DataType::Bool ? testTerm(value, isNull) : Term{type, value, isNull};
}

Term Translator::compared(const Expression& left, const std::string& mark, const Expression& right) {
    if (compiled(left).isNullConstant() || compiled(right).isNullConstant()) {
        return constantTerm({}, DataType::Bool);
    }
    // A literal rounds to a float32 column's type. The server compares all other mixtures exactly.
    const auto side = [&](const Expression& own, const Expression& other) {
        const std::optional<Value>& constant = compiled(own).constant;
        const DataType otherType = compiled(other).type;
        const bool isConverted = constant && (otherType == DataType::Float32 ||
                                              (isFloat(otherType) && std::abs(toDouble(*constant)) < 0x1p53));
        return isConverted ? converted(own, otherType) : termOf(own);
    };
    const Term a = side(left, right);
    const Term b = side(right, left);
    const std::string isNull = anyOf({a.isNull, b.isNull});
    const auto holds = [&](const std::string& sign) {
        const std::string test = fmt::format("({} {} {})", a.value, sign, b.value);
        return isFloat(a.type) && isFloat(b.type) && sign != "!=" ? test : allOf({test, negated(isNull)});
    };
    return {DataType::Bool, holds(mark), isNull, holds(oppositeOf(mark))};
}

Term Translator::lookedUp(Operands operands) {
    const DataType given = compiled(operands[0]).type;
    const DataType type = !isExact(given) || given == DataType::UInt64 ? given : DataType::Int64;
    std::vector<std::string> members;
    std::vector<Term> tests;
    for (const Expression& candidate : operands.subspan(1)) {
        if (!compiled(candidate).constant || compiled(candidate).isNullConstant() || compiled(operands[0]).constant) {
            tests.push_back(compared(operands[0], "=", candidate));
            continue;
        }
        const StepPtr step = m_steps[candidate.digest()];
        const StepPtr member = convert(step, type);
        if (type == DataType::Float32 || callStep("=", {member, step})->constant == Value(true)) {
            const Value value = member->constant.value_or(Value());
            // Adding 0 makes -0 the same as 0, as the server looks up bits.
            members.push_back(isFloat(type)   ? realLiteral(toDouble(value) + 0.0)
                              : isExact(type) ? toText(value)
                                              : textLiteral(toText(value)));
        }
    }
    const Term subject = converted(operands[0], type);
    tests.push_back(testTerm(members.empty() ? "0"
                                             : fmt::format("(({}{}) IN ({}))", subject.value,
                                                           isFloat(type) ? " + 0.0" : "", fmt::join(members, ", ")),
                             subject.isNull));
    std::vector<std::string> trues;
    std::vector<std::string> nulls;
    for (const Term& test : tests) {
        trues.push_back(test.value);
        nulls.push_back(test.isNull);
    }
    const std::string isTrue = anyOf(trues);
    return {DataType::Bool, isTrue, allOf({anyOf(nulls), negated(isTrue)}), negated(anyOf({isTrue, anyOf(nulls)}))};
}

std::optional<Term> Translator::ofTest(const Expression& call) {
    const std::string& name = call.name();
    const Operands operands = call.arguments();
    if (name.find_first_not_of("<>!=") == std::string::npos && name != "<<" && name != ">>") {
        return compared(operands[0], name, operands[1]);
    }
    if (name == "in") {
        return lookedUp(operands);
    }
    if (name != "in_polygon" && name != "in_sky_polygon") {
        return std::nullopt;
    }
    const bool isOnPlane = name == "in_polygon";
    const PointSql point = pointOf(operands);
    const OutlineTest test = isOnPlane ? inOutline(point, pairsOf<Point>(operands[2].numbers()))
                                       : inSkyOutline(point, pairsOf<SkyPosition>(operands[2].numbers()));
    m_mostVertices = std::max(m_mostVertices, test.vertices);
    return testTerm(test.isInside, isOnPlane ? anyNull(operands.first(2)) : negated(isOnSkySql(point)));
}

std::optional<Term> Translator::ofSky(const Expression& call) {
    const std::string& name = call.name();
    const Operands operands = call.arguments();
    const auto bothOnSky = [&] {
        return allOf({isOnSkySql(pointOf(operands)), isOnSkySql(pointOf(operands.subspan(2)))});
    };
    const auto onlyIf = [](const std::string& isKnown, const std::string& value) {
        return Term{DataType::Float64, fmt::format("if({}, {}, nan)", isKnown, value), negated(isKnown)};
    };
    if (name == "separation") {
        return onlyIf(bothOnSky(), separationSql(pointOf(operands), pointOf(operands.subspan(2))));
    }
    if (name == "in_sky_box") {
        const std::string ahead = "(cos(radians(b)) * cos(radians(float(a) - c)) * cos(radians(d)) + "
                                  "sin(radians(b)) * sin(radians(d)))";
        const std::string formula = fmt::format(
            "abs(atan2(cos(radians(b)) * sin(radians(float(a) - c)), {0})) <= radians(e / 2) and abs(atan2(sin(radians("
            "b)) * cos(radians(d)) - cos(radians(b)) * cos(radians(float(a) - c)) * sin(radians(d)), {0})) <= "
            "radians(f / 2)",
            ahead);
        return testTerm(termOf(adql::filledIn(formula, operands)).value,
                        anyOf({negated(bothOnSky()), anyNull(operands.last(2))}));
    }
    if (name == "healpix") {
        const PointSql position = pointOf(operands.subspan(1));
        const auto order = static_cast<int>(toDouble(compiled(operands[0]).constant.value_or(Value())));
        return Term{DataType::Int64, nestedCellSql(order, castable(position)), negated(isOnSkySql(position))};
    }
    if (name == "healpix_x" || name == "healpix_y") {
        const PointSql cell = sheetCellSql(castable(pointOf(operands)));
        return onlyIf(
            isOnSkySql(pointOf(operands)),
            fmt::format("({} + 0.5) / {}.0", name == "healpix_x" ? cell.x : cell.y, 1 << healpix::finestOrder));
    }
    const bool turnsSky =
        name.starts_with("gal_") || name.starts_with("ecl_") || name.find("_from_") != std::string::npos;
    if (turnsSky && !formulaFor(name).empty()) {
        return onlyIf(isOnSkySql(pointOf(operands)), real(adql::filledIn(formulaFor(name), operands)));
    }
    return std::nullopt;
}

} // namespace milliard::clickhouse
