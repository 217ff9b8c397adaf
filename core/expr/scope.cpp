#include "core/expr/scope.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/spelling.h"

#include <algorithm>
#include <map>
#include <optional>

namespace milliard {

class Scope::Resolver {
public:
    explicit Resolver(const Scope& scope) : m_scope(scope) {}

    Expression resolve(const Expression& expression, int depth) {
        if (depth > limits::expressionDepth) {
            fail("the expression is nested more than {} deep when it is written out", limits::expressionDepth);
        }
        if (expression.kind() != Expression::Kind::Name) {
            return expression.mapArguments([&](const Expression& argument) { return resolve(argument, depth + 1); });
        }
        Expression name = m_scope.respell(expression);
        const auto definition = std::ranges::find(m_scope.m_definitions, name.name(), &Definition::name);
        if (name.kind() != Expression::Kind::Name || definition == m_scope.m_definitions.end()) {
            return name;
        }
        const auto [entry, isNew] = m_resolved.try_emplace(definition->name);
        if (isNew) {
            try {
                entry->second = resolve(definition->expression, depth + 1);
            } catch (const ExpressionError& error) {
                throw ExpressionError(error.what(), expression.position());
            }
        } else if (!entry->second) {
            throw ExpressionError(fmt::format("{} is defined in terms of itself", name.text()), expression.position());
        }
        return entry->second->at(expression.position());
    }

private:
    const Scope& m_scope;
    /// An empty entry is a definition that is being written out.
    std::map<std::string, std::optional<Expression>> m_resolved;
};

Scope::Scope(const TableInfo& table, std::vector<Definition> definitions)
    : m_table(&table), m_definitions(std::move(definitions)) {}

std::vector<std::string> Scope::names() const {
    std::vector<std::string> names;
    names.reserve(m_table->columns.size() + m_definitions.size());
    for (const ColumnInfo& column : m_table->columns) {
        names.push_back(column.name);
    }
    for (const Definition& definition : m_definitions) {
        names.push_back(definition.name);
    }
    return names;
}

std::optional<std::string> Scope::exactName(const Expression& name) const {
    if (std::ranges::find(m_definitions, name.name(), &Definition::name) != m_definitions.end() ||
        std::ranges::find(m_table->columns, name.name(), &ColumnInfo::name) != m_table->columns.end()) {
        return name.name();
    }
    std::vector<std::string> alike = names();
    std::erase_if(alike, [&](const std::string& known) { return !equalIgnoringCase(known, name.name()); });
    if (alike.size() > 1) {
        throw ExpressionError(
            fmt::format("{} could be {} or {}", name.text(), quotedName(alike[0]), quotedName(alike[1])),
            name.position());
    }
    return alike.empty() ? std::nullopt : std::optional(alike[0]);
}

Expression Scope::respell(const Expression& expression) const {
    if (expression.kind() != Expression::Kind::Name) {
        return expression.mapArguments([this](const Expression& argument) { return respell(argument); });
    }
    if (const std::optional<std::string> exact = exactName(expression)) {
        return Expression::named(*exact).at(expression.position());
    }
    if (equalIgnoringCase(expression.name(), "pi")) {
        return Expression::call("pi", {}).at(expression.position());
    }
    const std::vector<std::string> known = names();
    const std::string hint =
        known.empty() ? "" : fmt::format(" (the nearest is {})", quotedName(nearestSpelling(expression.name(), known)));
    throw ExpressionError(fmt::format("there is no column {}{}", expression.text(), hint), expression.position());
}

Expression Scope::resolve(const Expression& expression) const {
    return Resolver(*this).resolve(expression, 1);
}

Expression Scope::read(std::string_view text) const {
    Expression expression;
    try {
        expression = respell(Expression::parse(text));
    } catch (const ExpressionError&) {
        if (std::ranges::count(names(), trimmed(text)) == 0) {
            throw;
        }
        expression = Expression::named(std::string(trimmed(text)));
    }
    compile(resolve(expression), *m_table);
    return expression;
}

ColumnInfo Scope::describe(const Expression& expression) const {
    const Expression resolved = resolve(expression);
    const StepPtr step = compile(resolved, *m_table);
    ColumnInfo info{
        .type = step->type, .description = resolved.text(), .shape = step->shape, .timeUnit = step->timeUnit};
    if (step->column) {
        info = m_table->columns[*step->column];
    }
    if (resolved.isCallOf("[]", 2) || (resolved.isCallOf("float32", 1) && !step->column)) {
        info.unit = describe(resolved.arguments()[0]).unit;
    } else if (resolved.isCallOf("with_unit", 2)) {
        info.unit = toText(compile(resolved.arguments()[1], *m_table)->constant.value_or(Value()));
    } else if (resolved.isCallOf("separation", 4)) {
        info.unit = "deg";
    } else if (resolved.isCallOf("hms", 1) || resolved.isCallOf("dms", 1)) {
        info.unit = "deg";
        const ColumnInfo text = describe(resolved.arguments()[0]);
        info.ucd = text.ucd;
        // It may tell the frame.
        info.description += text.description.empty() ? "" : ": " + text.description;
    }
    info.name = expression.kind() == Expression::Kind::Name ? expression.name() : expression.text();
    return info;
}

} // namespace milliard
