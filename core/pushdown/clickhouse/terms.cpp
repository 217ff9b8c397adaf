// The translator's frame: constants, columns, conversions and the choice of a way.

#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/formats/time_text.h"
#include "core/pushdown/clickhouse/translator.h"
#include "core/pushdown/limits.h"
#include "core/query/dialects/dialect.h"

#include <fmt/format.h>

namespace milliard::clickhouse {
namespace {

std::string joinedTests(std::vector<std::string> tests, std::string_view word, const std::string& neutral) {
    std::erase(tests, neutral);
    if (tests.size() < 2) {
        return tests.empty() ? neutral : tests[0];
    }
    return fmt::format("({})", fmt::join(tests, word));
}

} // namespace

std::string anyOf(std::vector<std::string> tests) {
    return joinedTests(std::move(tests), " OR ", "0");
}

std::string allOf(std::vector<std::string> tests) {
    return joinedTests(std::move(tests), " AND ", "1");
}

std::string negated(const std::string& test) {
    // A shard would read two NOTs as none, and name its result otherwise than the server that waits for it.
    return test == "0" ? "1" : test == "1" ? "0" : "(" + test + " = 0)";
}

Term realTerm(std::string value) {
    std::string isNull = "isNaN(" + value + ")";
    return {DataType::Float64, std::move(value), std::move(isNull)};
}

Term testTerm(const std::string& holds, const std::string& isNull) {
    return {DataType::Bool, allOf({holds, negated(isNull)}), isNull, negated(anyOf({holds, isNull}))};
}

Term constantTerm(const Value& value, DataType type) {
    const bool isNull = value == Value();
    const std::string nullText = isNull ? "1" : "0";
    if (type == DataType::Bool) {
        return {type, value == Value(true) ? "1" : "0", nullText, value == Value(false) ? "1" : "0"};
    }
    if (type == DataType::String) {
        return {type, textLiteral(isNull ? "" : toText(value)), nullText};
    }
    if (isFloat(type)) {
        return {type, realLiteral(toDouble(value)), nullText};
    }
    return {type, fmt::format("to{}({})", storedTypeOf(type), isNull ? "0" : toText(value)), nullText};
}

const Step& Translator::compiled(const Expression& expression) {
    StepPtr& step = m_steps[expression.digest()];
    if (!step) {
        step = compile(expression, m_table);
    }
    return *step;
}

const Term& Translator::termOf(const Expression& expression) {
    if (const auto known = m_terms.find(expression.digest()); known != m_terms.end()) {
        return known->second;
    }
    Term term = build(expression);
    if (std::max({term.value.size(), term.isNull.size(), term.isFalse.size()}) > limits::sqlBytes) {
        fail("in SQL, {} would be longer than the limit of {} MiB", shortened(expression.text()),
             limits::sqlBytes >> 20);
    }
    term.type = compiled(expression).type;
    return m_terms[expression.digest()] = std::move(term);
}

Term Translator::build(const Expression& expression) {
    const Step& step = compiled(expression);
    if (step.constant) {
        return constantTerm(*step.constant, step.type);
    }
    if (expression.kind() == Expression::Kind::Name) {
        return ofColumn(expression.name(), step.type);
    }
    const Expression call = inOneTimeUnit(expression);
    std::optional<Term> term = ofLogic(call, step.type);
    term = term ? term : ofChoice(call, step.type);
    term = term ? term : ofTest(call);
    term = term ? term : ofSky(call);
    term = term ? term : ofText(call);
    term = term ? term : isFloat(step.type) ? ofReals(call) : ofIntegers(call, step.type);
    if (term) {
        return *term;
    }
    const std::string formula = formulaFor(call.name());
    if (formula.empty() || (isExact(step.type) && step.type != DataType::Bool && call.name() != "with_unit")) {
        fail("{} cannot be written in ClickHouse's SQL; copy the rows that you need", shortened(expression.text()));
    }
    return termOf(adql::filledIn(formula, call.arguments()));
}

Term Translator::ofColumn(const std::string& name, DataType type) const {
    const auto& [text, isNullable] = m_spellings.find(name)->second;
    if (isFloat(type)) {
        const std::string wide = type == DataType::Float32 ? "toFloat64(" + text + ")" : text;
        return realTerm(isNullable ? "ifNull(" + wide + ", nan)" : wide);
    }
    const Term plain =
        isNullable ? Term{type, "assumeNotNull(" + text + ")", "isNull(" + text + ")"} : Term{type, text};
    return type == DataType::Bool ? testTerm(plain.value, plain.isNull) : plain;
}

/// As the compiler does, but in words: text that meets a time is one, and times count in the finest of their units.
Expression Translator::inOneTimeUnit(const Expression& call) {
    const auto isTime = [&](const Expression& argument) {
        return argument.kind() != Expression::Kind::List && compiled(argument).type == DataType::Time;
    };
    if (call.arguments().size() < 2 || std::ranges::none_of(call.arguments(), isTime)) {
        return call;
    }
    const auto writtenIn = [&](const Expression& argument) -> std::optional<WrittenTime> {
        const Step& step = compiled(argument);
        return step.type == DataType::String && step.constant ? parseTime(toText(*step.constant)) : std::nullopt;
    };
    TimeUnit finest = TimeUnit::Day;
    for (const Expression& argument : call.arguments()) {
        finest = std::max(finest, isTime(argument) ? compiled(argument).timeUnit
                                                   : writtenIn(argument).value_or(WrittenTime()).unit);
    }
    return call.mapArguments([&](const Expression& argument) {
        if (const std::optional<WrittenTime> written = writtenIn(argument)) {
            const std::optional<std::int64_t> ticks = written->ticks(finest);
            return ticks ? Expression::literal(*ticks) : Expression();
        }
        const std::int64_t ratio =
            isTime(argument) ? ticksPerDay(finest) / ticksPerDay(compiled(argument).timeUnit) : 1;
        return ratio == 1 ? argument : Expression::call("*", {argument, Expression::literal(ratio)});
    });
}

std::string Translator::anyNull(Operands operands) {
    std::vector<std::string> tests(operands.size());
    std::ranges::transform(operands, tests.begin(), [&](const Expression& operand) { return termOf(operand).isNull; });
    return anyOf(std::move(tests));
}

Term Translator::converted(const Expression& expression, DataType type) {
    const Term& term = termOf(expression);
    if (term.type == type) {
        return term;
    }
    if (compiled(expression).constant) {
        const StepPtr step = m_steps[expression.digest()];
        return constantTerm(
            (type == DataType::Bool ? toCondition(step) : convert(step, type))->constant.value_or(Value()), type);
    }
    if (term.type == DataType::String) {
        fail("reading {} as a number cannot be written in ClickHouse's SQL", shortened(expression.text()));
    }
    if (type == DataType::Bool) {
        return testTerm("(" + term.value + " != 0)", term.isNull);
    }
    if (isFloat(type)) {
        std::string value = isFloat(term.type) ? term.value : "toFloat64(" + term.value + ")";
        value = isFloat(term.type) || term.isNull == "0" ? value : fmt::format("if({}, nan, {})", term.isNull, value);
        return {type, type == DataType::Float32 ? "toFloat64(toFloat32(" + value + "))" : value, term.isNull};
    }

    // What the type cannot hold is null.
    const int digits = static_cast<int>(8 * byteSize(type)) - (type == DataType::UInt64 ? 0 : 1);
    std::string isBeyond = "0";
    if (isFloat(term.type) || digits < 63) {
        isBeyond = fmt::format("({0} >= {1} OR ceil({0}) < {2})", real(expression), realLiteral(std::exp2(digits)),
                               realLiteral(type == DataType::UInt64 ? 0 : -std::exp2(digits)));
    } else if ((type == DataType::UInt64) != (term.type == DataType::UInt64)) {
        isBeyond = "(toInt64(" + term.value + ") < 0)";
    }
    return {type, fmt::format("to{}({})", storedTypeOf(type), isFloat(term.type) ? castable(term.value) : term.value),
            anyOf({term.isNull, isBeyond})};
}

} // namespace milliard::clickhouse
