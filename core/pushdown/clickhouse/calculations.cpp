// Functions of integers, of reals and of text.

#include "core/expr/conversion.h"
#include "core/pushdown/clickhouse/translator.h"
#include "core/query/meaning/plan.h"

#include <set>

namespace milliard::clickhouse {
namespace {

const std::set<std::string> ownFunctions{"abs", "floor", "ceil", "sqrt", "cbrt", "log2", "log10",
                                         "sin", "cos",   "tan",  "asin", "acos", "atan"};

/// Of reals, where formulaFor() has none or one that does not suit this server.
const std::map<std::string, std::string> realFormulas{
    // In many versions, the server's own exp and log are fast approximations.
    {"exp", "2.718281828459045^a"},
    {"log", "log2(a) * 0.6931471805599453"},
    {"ln", "log(a)"},
    {"radians", "a * (pi() / 180)"},
    {"degrees", "a * (180 / pi())"},
    {"sign", "if(a > 0, 1.0, if(a < 0, -1.0, float(a)))"},
    {"%", "float(a) - b * floor(a / b)"},
    {"div", "if(b = 0, null, if(a / b < 0, ceil(a / b), floor(a / b)))"},
    {"fmod", "float(a) - b * div(float(a), b)"},
    {"tanh", "1 - 2 / (exp(2.0 * a) + 1)"},
    {"asinh", "sign(a) * log(abs(float(a)) + sqrt(a^2 + 1))"},
    {"acosh", "log(a + sqrt(a^2 - 1))"},
    {"atanh", "log((1.0 + a) / (1.0 - a)) / 2"},
};

} // namespace

std::optional<Term> Translator::ofReals(const Expression& call) {
    const std::string& name = call.name();
    const Operands operands = call.arguments();
    if (name == "float" || name == "float32") {
        return converted(operands[0], name == "float" ? DataType::Float64 : DataType::Float32);
    }
    if (call.isCallOf("-", 1)) {
        return realTerm("(" + real(operands[0]) + " * -1.0)");
    }
    if (ownFunctions.contains(name)) {
        return realTerm(fmt::format("{}({})", name, real(operands[0])));
    }
    if (name == "+" || name == "-" || name == "*" || name == "/") {
        return realTerm(fmt::format("({} {} {})", real(operands[0]), name, real(operands[1])));
    }
    if (name == "^" || name == "pow") {
        const std::string base = real(operands[0]);
        const std::string exponent = real(operands[1]);
        // The server has pow(nan, 0) = 1.
        return realTerm(exponent == "2.0" ? fmt::format("({0} * {0})", base)
                                          : fmt::format("if({}, nan, pow({}, {}))", anyNull(operands), base, exponent));
    }
    if (name == "atan2") {
        return realTerm(atan2Sql(real(operands[0]), real(operands[1])));
    }
    if (name == "seconds" && compiled(operands[0]).type == DataType::Time) {
        const TimeUnit unit = compiled(operands[0]).timeUnit;
        return realTerm(unit == TimeUnit::Day ? fmt::format("({} * 86400.0)", real(operands[0]))
                                              : fmt::format("({} / {}.0)", real(operands[0]), ticksPerSecond(unit)));
    }
    return realFormulas.contains(name) ? std::optional(termOf(adql::filledIn(realFormulas.at(name), operands)))
                                       : std::nullopt;
}

std::optional<Term> Translator::ofIntegers(const Expression& call, DataType type) {
    const std::string& name = call.name();
    const Operands operands = call.arguments();
    static const std::set<std::string> casts{"int", "int32", "int16", "floor", "ceil", "round"};
    if (casts.contains(name) || (name == "abs" && type == DataType::UInt64)) {
        return converted(operands[0], type);
    }
    if (name == "abs" || call.isCallOf("-", 1)) {
        return termOf(adql::filledIn(name == "abs" ? "max(a, -a)" : "0 - a", operands));
    }
    if (operands.size() != 2 || !isExact(type) || type == DataType::Bool) {
        return std::nullopt;
    }
    const std::string cast = fmt::format("to{}", storedTypeOf(type));
    const auto wrapped = [&](const Expression& operand) { return fmt::format("{}({})", cast, termOf(operand).value); };
    if (name == "+" || name == "-" || name == "*") {
        // The server wraps around, which leaves the result far from that of floats.
        const std::string value = fmt::format("{}({} {} {})", cast, wrapped(operands[0]), name, wrapped(operands[1]));
        const std::string overflows = fmt::format("(abs(toFloat64({}) - (toFloat64({}) {} toFloat64({}))) > 1e18)",
                                                  value, termOf(operands[0]).value, name, termOf(operands[1]).value);
        return Term{type, value, anyOf({anyNull(operands), overflows})};
    }
    const double constant = toDouble(compiled(operands[1]).constant.value_or(Value()));
    if ((name == "<<" || name == ">>") && constant >= 0 && constant < 63) {
        const int bits = static_cast<int>(constant);
        return name == "<<"
                   ? termOf(Expression::call("*", {operands[0], Expression::literal(std::int64_t{1} << bits)}))
                   : Term{type, fmt::format("bitShiftRight({}, {})", wrapped(operands[0]), bits), anyNull(operands)};
    }

    // A negative number and a uint64 have no type in common.
    const auto mayBeNegative = [&](const Expression& operand) {
        const Step& step = compiled(operand);
        return step.constant ? toDouble(*step.constant) < 0
                             : step.type >= DataType::Int8 && step.type <= DataType::Int64;
    };
    if (type == DataType::UInt64 && name != "&" && std::ranges::any_of(operands, mayBeNegative)) {
        return std::nullopt;
    }
    if (name == "&" || name == "|") {
        return Term{
            type, fmt::format("bit{}({}, {})", name == "&" ? "And" : "Or", wrapped(operands[0]), wrapped(operands[1])),
            anyNull(operands)};
    }
    if (name != "div" && name != "fmod" && name != "%") {
        return std::nullopt;
    }
    const std::string a = wrapped(operands[0]);
    const std::string given = wrapped(operands[1]);
    const bool mayBeZero = !(std::abs(constant) > 0);
    const std::string b = mayBeZero ? fmt::format("if({0} = 0, {1}(1), {0})", given, cast) : given;
    std::string value = fmt::format("{}({}({}, {}))", cast, name == "div" ? "intDiv" : "modulo", a, b);
    if (name == "%" && type != DataType::UInt64) {
        value = fmt::format("({0} + {1} * ({0} != 0 AND ({0} < 0) != ({1} < 0)))", value, b);
    }
    return Term{type, value, anyOf({anyNull(operands), mayBeZero ? "(" + given + " = 0)" : "0"})};
}

std::optional<Term> Translator::ofText(const Expression& call) {
    const std::string& name = call.name();
    const Operands operands = call.arguments();
    if (operands.empty() || compiled(operands[0]).type != DataType::String) {
        return std::nullopt;
    }
    const std::string& text = termOf(operands[0]).value;
    const Step& last = compiled(operands.back());
    const auto textTerm = [&](std::string value) {
        return Term{DataType::String, std::move(value), anyNull(operands)};
    };
    if (name == "lower" || name == "upper" || name == "text") {
        return textTerm(name == "text" ? text : fmt::format("{}({})", name, text));
    }
    if (name == "length") {
        return Term{DataType::Int64, "toInt64(lengthUTF8(" + text + "))", anyNull(operands)};
    }
    if (name == "concat" && last.type == DataType::String) {
        return textTerm(fmt::format("concat({}, {})", text, termOf(operands[1]).value));
    }
    if (const double count = toDouble(last.constant.value_or(Value())); name == "left" && count >= 1 && count < 1e9) {
        return textTerm(fmt::format("substringUTF8({}, 1, {})", text, static_cast<int>(count)));
    }
    if (name == "like" && last.constant) {
        // As a regular expression, since the server's LIKE has an escape, and its wildcards stop at a line's end.
        std::string pattern = "(?s)^";
        for (const char letter : toText(*last.constant)) {
            const bool isPlain = letter < 0 || std::isalnum(static_cast<unsigned char>(letter)) != 0;
            pattern += letter == '%'   ? ".*"
                       : letter == '_' ? "."
                       : isPlain       ? std::string(1, letter)
                                       : fmt::format("[\\x{:02x}]", static_cast<int>(letter));
        }
        return testTerm(fmt::format("match({}, {})", text, textLiteral(pattern + "$")), anyNull(operands));
    }
    return std::nullopt;
}

} // namespace milliard::clickhouse
