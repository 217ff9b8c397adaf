#include "core/query/dialects/dialect.h"

#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/query/meaning/plan.h"
#include "core/sky/frames.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace milliard {
namespace {

const std::map<std::string, std::string> opposites{{"=", "!="}, {"!=", "="}, {"<", ">="},
                                                   {">=", "<"}, {">", "<="}, {"<=", ">"}};

const std::map<std::string, std::string> formulas{
    {"from", "a >= b and a <= c"},
    {"in_ellipse", "((a - c) / e)^2 + ((b - d) / f)^2 <= 1"},
    {"hypot", "sqrt(a^2 + b^2)"},
    {"log2", "ln(a) / ln(2)"},
    {"log", "ln(a)"},
    {"pow", "a^b"},
    {"sinh", "(exp(a) - exp(-a)) / 2"},
    {"cosh", "(exp(a) + exp(-a)) / 2"},
    {"asinh", "ln(a + sqrt(a^2 + 1))"},
    {"wrap", "a - 360 * floor((a - b) / 360 + 1)"},
    {"%", "fmod(fmod(a, b) + b, b)"},
    {"float", "1.0 * a"},
    {"round", "ceil((a - 0.5) / 2) + floor((a + 0.5) / 2)"},
    {"with_unit", "a"},
    {"separation", "degrees(2 * asin(sqrt(sin(radians(d - b) / 2)^2 + cos(radians(b)) * cos(radians(d)) * "
                   "sin(radians(c - a) / 2)^2)))"},
};

/// For the functions that turn the sky, such as gal_l; empty for all others.
std::string rotationFormula(const std::string& function) {
    struct Turn {
        std::array<std::string_view, 2> names;
        SkyFrame from;
        SkyFrame to;
    };
    for (const Turn& turn : {Turn{{"gal_l", "gal_b"}, SkyFrame::Equatorial, SkyFrame::Galactic},
                             Turn{{"ecl_lon", "ecl_lat"}, SkyFrame::Equatorial, SkyFrame::Ecliptic},
                             Turn{{"ra_from_gal", "dec_from_gal"}, SkyFrame::Galactic, SkyFrame::Equatorial},
                             Turn{{"ra_from_ecl", "dec_from_ecl"}, SkyFrame::Ecliptic, SkyFrame::Equatorial}}) {
        const Rotation rotation = Rotation::between(turn.from, turn.to);
        if (function == turn.names[0]) {
            return fmt::format("180 + degrees(atan2({}, {}))", formulaAlong(-1 * rotation.y),
                               formulaAlong(-1 * rotation.x));
        }
        if (function == turn.names[1]) {
            return fmt::format("degrees(asin({}))", formulaAlong(rotation.z));
        }
    }
    return "";
}

} // namespace

std::string formulaFor(const std::string& function) {
    return formulas.contains(function) ? formulas.at(function) : rotationFormula(function);
}

std::string oppositeOf(const std::string& comparison) {
    return opposites.at(comparison);
}

std::optional<std::size_t> poleOf(const Expression& call) {
    const bool isLog =
        call.isCallOf("log10", 1) || call.isCallOf("ln", 1) || call.isCallOf("log", 1) || call.isCallOf("log2", 1);
    const std::size_t place = isLog ? 0 : 1;
    const bool hasPole =
        (isLog || call.isCallOf("/", 2)) && call.arguments()[place].kind() != Expression::Kind::Literal;
    return hasPole ? std::optional(place) : std::nullopt;
}

std::string formulaAlong(const Vector3& axis) {
    return fmt::format("cos(radians(b)) * ({} * cos(radians(a)) + {} * sin(radians(a))) + {} * sin(radians(b))", axis.x,
                       axis.y, axis.z);
}

StepPtr Dialect::compiled(const Expression& expression) const {
    return compile(expression, m_table);
}

void Dialect::refuse(std::string_view what) const {
    fail("{} cannot be written in {}", shortened(what), m_name);
}

std::optional<Expression> Dialect::inOtherWords(const Expression& call) const {
    const std::string formula = formulaFor(call.name());
    if (call.kind() == Expression::Kind::Call && !formula.empty()) {
        return adql::filledIn(formula, call.arguments());
    }
    const std::span<const Expression> arguments = call.arguments();
    const auto isMember = [this](const Expression& value) {
        return compiled(value)->constant.value_or(Value()) != Value();
    };
    if (call.name() == "in" && !arguments.empty() && !std::ranges::all_of(arguments.subspan(1), isMember)) {
        std::vector<Expression> equalities;
        for (const Expression& value : arguments.subspan(1)) {
            equalities.push_back(Expression::call("=", {arguments[0], value}));
        }
        return adql::connected("or", equalities);
    }
    return std::nullopt;
}

/// A constant becomes what we compare with: a float32, a bool or a time, if the other side is one.
Expression Dialect::withPlainConstants(const Expression& test) const {
    std::vector<Expression> values = test.arguments();
    const bool isSubjectFirst = !compiled(values[0])->constant;
    const StepPtr subject = compiled(isSubjectFirst ? values[0] : values[1]);
    for (Expression& value : values) {
        const std::optional<Value> constant = compiled(value)->constant;
        const double number = toDouble(constant.value_or(Value()));
        if (std::isnan(number)) {
            continue;
        }
        if (subject->type == DataType::Float32) {
            value = Expression::literal(static_cast<float>(number));
        } else if (subject->type == DataType::Bool && (number == 0 || number == 1)) {
            value = Expression::literal(number == 1);
        } else if (subject->type == DataType::Time) {
            const bool roundsUp = (test.name() == "<" || test.name() == ">=") == isSubjectFirst;
            const Value ticks = compiled(adql::filledIn(roundsUp ? "int(ceil(a))" : "int(floor(a))", {&value, 1}))
                                    ->constant.value_or(Value());
            if (compiled(value)->type != DataType::Time && ticks != Value()) {
                value = Expression::literal(timeText(std::get<std::int64_t>(ticks), subject->timeUnit));
            }
        }
    }
    return Expression::call(test.name(), values);
}

Dialect::Text Dialect::rowsWhere(const Expression& condition, bool truth, bool orNull) const {
    const std::string name = condition.kind() == Expression::Kind::Call ? condition.name() : "";
    const std::vector<Expression>& arguments = condition.arguments();
    const bool isBitwise = (name == "&" || name == "|") && compiled(condition)->type == DataType::Bool;
    if (name == "and" || name == "or" || isBitwise) {
        return joined((name == "and" || name == "&") == truth,
                      {rowsWhere(arguments[0], truth, orNull), rowsWhere(arguments[1], truth, orNull)});
    }
    if (name == "not" || name == "is true") {
        return name == "not" ? rowsWhere(arguments[0], !truth, orNull) : rowsWhere(arguments[0], truth, !truth);
    }
    if (const std::optional<Value> value = compileCondition(condition, m_table)->constant) {
        return constant(*value == Value() ? orNull : *value == Value(truth));
    }
    if (name == "is null") {
        return nullTest(arguments[0], truth);
    }

    const bool isComparison = opposites.contains(name) || name == "in";
    if (compiled(condition)->type != DataType::Bool || (name.empty() || name == "[]")) {
        return rowsWhere(Expression::call("!=", {condition, Expression::literal(std::int64_t{0})}), truth, orNull);
    }
    if (const std::optional<Expression> other = inOtherWords(condition)) {
        return rowsWhere(*other, truth, orNull);
    }
    std::vector<Text> ways{test(isComparison ? withPlainConstants(condition) : condition, truth)};
    for (const Expression& argument : arguments) {
        if (orNull && argument.kind() != Expression::Kind::List && !compiled(argument)->constant) {
            ways.push_back(nullTest(argument, true));
        }
    }
    return joined(false, ways);
}

Dialect::Text Dialect::valueOf(const Expression& expression) const {
    if (const std::optional<Text> own = ownValue(expression)) {
        return *own;
    }
    const std::vector<Expression>& arguments = expression.arguments();
    if (expression.isCallOf("-", 1)) {
        return {"-" + valueOf(arguments[0]).within(Level::Atom), Level::Sum};
    }
    if (arguments.size() == 2 && std::string_view("+-*/").find(expression.name()) != std::string_view::npos) {
        return infix(arguments[0], expression.name(), arguments[1]);
    }
    const std::optional<Expression> other = inOtherWords(expression);
    if (!other) {
        refuse(expression.text());
    }
    return valueOf(*other);
}

Dialect::Text Dialect::infix(const Expression& left, std::string_view mark, const Expression& right) const {
    const bool isSum = mark == "+" || mark == "-";
    const Level level = isSum ? Level::Sum : Level::Product;
    return {fmt::format("{} {} {}", valueOf(left).within(level), mark,
                        valueOf(right).within(isSum ? Level::Product : Level::Atom)),
            level};
}

std::string Dialect::listOf(std::span<const Expression> values) const {
    std::string list;
    for (const Expression& value : values) {
        list += (list.empty() ? "" : ", ") + valueOf(value).text;
    }
    return list;
}

} // namespace milliard
