#include "core/expr/compile.h"

#include "core/base/text.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/formats/time_text.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace milliard {
namespace {

/// Gives an Error that has no place yet the place of `expression`.
template <class Action>
StepPtr blaming(const Expression& expression, const Action& action) {
    try {
        return action();
    } catch (const ExpressionError&) {
        throw;
    } catch (const Error& error) {
        throw ExpressionError(error.what(), expression.position());
    }
}

bool isTime(const StepPtr& step) {
    return step->type == DataType::Time;
}

/// Text that meets a time is one.
Arguments withTimesRead(Arguments arguments) {
    const bool hasTime = std::ranges::any_of(arguments, isTime);
    for (StepPtr& argument : arguments) {
        if (const auto* text =
                hasTime && argument->constant ? std::get_if<std::string>(&*argument->constant) : nullptr) {
            const std::optional<WrittenTime> written = parseTime(*text);
            if (!written) {
                fail("'{}' is no time; write one as '2024-02-29' or '2024-02-29T12:00:00'", shortened(*text));
            }
            argument = parsedTime(argument, written->unit);
        }
    }
    return arguments;
}

/// Times count in their own units, so those that meet in one call are brought to the finest among them.
Arguments inOneTimeUnit(Arguments arguments) {
    constexpr std::array<std::int64_t, 5> nanoseconds{86'400'000'000'000, 1'000'000'000, 1'000'000, 1'000, 1};
    const auto tickOf = [&](TimeUnit unit) { return nanoseconds.at(static_cast<std::size_t>(unit)); };
    TimeUnit finest = TimeUnit::Day;
    for (const StepPtr& argument : arguments) {
        finest = argument->type == DataType::Time ? std::max(finest, argument->timeUnit) : finest;
    }
    for (StepPtr& argument : arguments) {
        if (argument->type == DataType::Time && argument->timeUnit != finest) {
            argument =
                asTime(callStep("*", {argument, constantStep(tickOf(argument->timeUnit) / tickOf(finest))}), finest);
        }
    }
    return arguments;
}

class Compiler {
public:
    explicit Compiler(const TableInfo& table) : m_table(table) {}

    StepPtr compile(const Expression& expression) {
        if (const auto known = m_steps.find(expression.digest()); known != m_steps.end()) {
            return known->second;
        }
        return m_steps[expression.digest()] = blaming(expression, [&] { return build(expression); });
    }

private:
    StepPtr build(const Expression& expression) {
        switch (expression.kind()) {
        case Expression::Kind::Literal:
            return constantStep(expression.value());
        case Expression::Kind::Name:
            return column(expression);
        case Expression::Kind::List:
            return std::make_shared<Step>(Step{.key = expression.digest(), .list = expression.numbers()});
        case Expression::Kind::Call:
            break;
        }
        const Function& function = findFunction(expression.name(), expression.arguments().size());
        Arguments arguments;
        for (const Expression& argument : expression.arguments()) {
            arguments.push_back(compile(argument));
        }
        arguments = inOneTimeUnit(withTimesRead(std::move(arguments)));
        const StepPtr result = function.build(arguments);
        const bool picksOne = function.name == "coalesce" || function.name == "min" || function.name == "max";
        return picksOne && std::ranges::all_of(arguments, isTime) ? asTime(result, arguments[0]->timeUnit) : result;
    }

    StepPtr column(const Expression& name) const {
        const auto found = std::ranges::find(m_table.columns, name.name(), &ColumnInfo::name);
        if (found == m_table.columns.end()) {
            fail("there is no column {}", name.text());
        }
        if (!found->isReadable()) {
            fail("column {} cannot be read: {}", name.text(), found->unreadableBecause);
        }
        return std::make_shared<Step>(Step{.key = name.digest().with(found->revision),
                                           .type = found->type,
                                           .shape = found->shape,
                                           .timeUnit = found->timeUnit,
                                           .column = found - m_table.columns.begin()});
    }

    const TableInfo& m_table;
    std::unordered_map<Digest, StepPtr> m_steps;
};

} // namespace

StepPtr compile(const Expression& expression, const TableInfo& table) {
    StepPtr step = Compiler(table).compile(expression);
    return step->list.empty() ? step : blaming(expression, [&] { return requireScalar(step); });
}

StepPtr compileCondition(const Expression& expression, const TableInfo& table) {
    return blaming(expression, [&] { return toCondition(compile(expression, table)); });
}

StepPtr compileNumber(const Expression& expression, const TableInfo& table) {
    return blaming(expression, [&] { return requireNumber(compile(expression, table)); });
}

} // namespace milliard
