#include "core/analysis/groups/group_by.h"
#include "core/base/text.h"
#include "core/expr/conversion.h"
#include "core/query/meaning/binder.h"
#include "core/query/syntax/tokens.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <set>
#include <sstream>

namespace milliard::adql {
namespace {

/// An Error that has no place yet gets this one.
template <class Action>
auto placed(std::size_t position, const Action& action) {
    try {
        return action();
    } catch (const ExpressionError&) {
        throw;
    } catch (const Error& error) {
        throw ExpressionError(error.what(), position);
    }
}

/// So that -5 is a literal, as it is in our own expressions.
Expression minus(const Expression& value) {
    const Expression negated = Expression::call("-", {value});
    return value.kind() == Expression::Kind::Literal ? Expression::literal(constantValue(negated).value_or(Value()))
                                                     : negated;
}

} // namespace

Operand Binder::operand(const Term& term, Block& block) {
    Operand value = placed(term.position, [&] {
        switch (term.kind) {
        case Term::Kind::Literal:
            return Operand::of(Expression::literal(term.value));
        case Term::Kind::Column:
            return column(term, block);
        case Term::Kind::Chain:
            return Operand::of(chain(term, block));
        case Term::Kind::Aggregate:
            return Operand::of(aggregate(term, block));
        case Term::Kind::Cast:
            return cast(term, block);
        case Term::Kind::Scalar:
            return scalarSubquery(term, block);
        default:
            return term.name == "-" ? Operand::of(minus(scalar(term.arguments[0], block))) : call(term, block);
        }
    });
    if (value.form == Operand::Form::Scalar) {
        value.parts[0] = value.parts[0].at(term.position);
    }
    return value;
}

Expression Binder::scalar(const Term& term, Block& block) {
    const Operand value = operand(term, block);
    if (value.form != Operand::Form::Scalar) {
        refuse(fmt::format("a {} in this place; CONTAINS, INTERSECTS and DISTANCE compare shapes", value.formName()),
               term.position);
    }
    return value.parts[0];
}

Operand Binder::shape(const Term& term, Block& block) {
    return asShape(operand(term, block), term.position);
}

Operand Binder::asShape(const Operand& value, std::size_t position) const {
    if (value.form != Operand::Form::Scalar) {
        return value;
    }
    const ColumnInfo info = describe(value.parts[0]);
    std::vector<Expression> numbers;
    if (info.type == DataType::String) {
        const std::optional<Value> text = constantValue(value.parts[0]);
        if (!text) {
            refuse("a column of text as a shape", position);
        }
        std::istringstream words(toText(*text));
        for (std::string word; words >> word;) {
            const std::optional<double> number = numberIn<double>(word);
            if (!number) {
                throw ExpressionError(fmt::format("a shape is written as numbers, and {} is none", shortened(word)),
                                      position);
            }
            numbers.push_back(Expression::literal(*number).at(position));
        }
    }
    for (std::int64_t index = 0; info.shape.size() == 1 && index < info.shape[0]; ++index) {
        numbers.push_back(Expression::call("[]", {value.parts[0], Expression::literal(index)}).at(position));
    }
    return shapeOf(std::move(numbers), position);
}

Operand Binder::column(const Term& term, const Block& block) {
    const Field* found = findField(term.path, block.input.fields);
    if (found == nullptr && block.outputs != nullptr) {
        found = findField(term.path, *block.outputs);
    }
    for (const Block* around = block.outer; found == nullptr && around != nullptr; around = around->outer) {
        found = findField(term.path, around->input.fields);
    }
    if (found != nullptr) {
        Operand value = found->value;
        for (Expression& part : value.parts) {
            part = part.at(term.position);
        }
        return value;
    }

    throw ExpressionError(whyNoColumn(term.path, block), term.position);
}

std::string Binder::whyNoColumn(const Path& path, const Block& block) const {
    const Path table(path.begin(), path.end() - 1);
    std::vector<std::string> names;
    std::set<std::string> tables;
    for (const Block* around = &block; around != nullptr; around = around->outer) {
        for (const Field& field : around->input.fields) {
            if (table.empty() || isOfTable(field, table)) {
                names.push_back(field.name);
            } else if (!field.table.empty()) {
                tables.insert(delimited(field.table.back()));
            }
        }
    }
    if (names.empty()) {
        return fmt::format("FROM has no table {}{}{}", textOf(table), tables.empty() ? "" : "; there they go by ",
                           fmt::join(tables, ", "));
    }
    const auto isAlias = [&](const SelectItem& item) { return item.alias && path[0].fits(item.alias->text); };
    if (table.empty() && m_innermost != nullptr && std::ranges::any_of(m_innermost->items, isAlias)) {
        return fmt::format("{} names a column of the result, which cannot be used here; repeat its expression",
                           textOf(path));
    }
    return fmt::format("there is no column {}{}{}", textOf(path), suggestion(path.back().text, names, delimited),
                       path[0].isQuoted && table.empty() ? "; text goes in single quotes" : "");
}

Expression Binder::chain(const Term& term, Block& block) {
    Expression result = scalar(term.arguments[0], block);
    for (std::size_t index = 1; index < term.arguments.size(); ++index) {
        const char mark = term.name[index - 1];
        const Expression next = scalar(term.arguments[index], block);
        result = (mark == '/' ? quotient(result, next)
                              : Expression::call(mark == '|' ? "concat" : std::string(1, mark), {result, next}))
                     .at(next.position());
    }
    return result;
}

Expression Binder::quotient(const Expression& dividend, const Expression& divisor) {
    const std::optional<Value> constant = constantValue(divisor);
    if (!isExact(describe(divisor).type) || !isExact(describe(dividend).type)) {
        const bool mayBeZero = !constant || toDouble(*constant) == 0;
        return Expression::call(
            "/", {dividend, mayBeZero
                                ? Expression::call("nullif", {divisor, Expression::literal(0.0)}).at(divisor.position())
                                : divisor});
    }
    Expression whole = Expression::call("div", {dividend, divisor});
    if (const std::optional<Value> above = constantValue(dividend);
        above && constant && std::fabs(std::fmod(toDouble(*above), toDouble(*constant))) > 0) {
        warn(fmt::format("{0}/{1} is {2}, since ADQL divides whole numbers without a fraction; {0}.0/{1} has one",
                         toText(*above), toText(*constant), toText(constantValue(whole).value_or(Value()))));
    }
    return whole;
}

Operand Binder::cast(const Term& term, Block& block) {
    if (term.sort == Sort::Geometry) {
        Operand made = shape(term.arguments[0], block);
        if (made.formName() != term.name) {
            fail("this is a {}, and cannot be a {}", made.formName(), term.name);
        }
        return made;
    }
    const Expression source = scalar(term.arguments[0], block);
    static const std::map<std::string, std::string> functions{
        {"SMALLINT", "int16"}, {"INTEGER", "int32"}, {"BIGINT", "int"},   {"REAL", "float32"},
        {"DOUBLE", "float"},   {"CHAR", "text"},     {"VARCHAR", "text"}, {"TIMESTAMP", "time"}};
    const std::string& function = functions.at(term.name);
    const bool rounds = function.starts_with("int") && isFloat(describe(source).type);
    const Expression value =
        Expression::call(function, {rounds ? Expression::call("round", {source}) : source}).at(term.position);
    if (constantValue(value) == Value() && constantValue(source) != Value()) {
        fail("{} cannot be made a {}", shortened(source.text()), term.name);
    }
    return Operand::of(term.value == Value() ? value
                                             : Expression::call("left", {value, Expression::literal(term.value)}));
}

Expression Binder::aggregate(const Term& term, Block& block) {
    if (block.aggregates == nullptr) {
        fail("{} can stand only after SELECT, HAVING and ORDER BY, and not inside another aggregate", term.name);
    }
    using Kind = Statistic::Kind;
    static const std::map<std::string, Kind> kinds{
        {"COUNT", Kind::Count}, {"SUM", Kind::Sum}, {"AVG", Kind::Mean}, {"MIN", Kind::Min}, {"MAX", Kind::Max}};
    Aggregate wanted{.statistic = {kinds.at(term.name)}};
    const bool isExtreme = wanted.statistic.kind == Kind::Min || wanted.statistic.kind == Kind::Max;
    ColumnInfo argument;
    if (!term.arguments.empty()) {
        argument = describe(wanted.statistic.arguments.emplace_back(scalar(term.arguments[0], *block.beforeGrouping)));
    }
    wanted.isDistinct = term.isDistinct && !isExtreme;
    wanted.isExtremeOfText = isExtreme && argument.type == DataType::String;

    auto known = std::ranges::find_if(*block.aggregates, [&](const Aggregate& other) {
        return other.statistic.kind == wanted.statistic.kind &&
               other.statistic.arguments == wanted.statistic.arguments && other.isDistinct == wanted.isDistinct;
    });
    if (known == block.aggregates->end()) {
        wanted.symbol = newSymbol(lowered(term.name),
                                  wanted.isExtremeOfText ? argument : describeStatistic(wanted.statistic, m_symbols));
        known = block.aggregates->insert(known, wanted);
    }
    Expression result = Expression::named(known->symbol);
    if (wanted.statistic.kind == Kind::Count && !term.arguments.empty()) {
        return Expression::call("coalesce", {result, Expression::literal(std::int64_t{0})});
    }
    return isExtreme && argument.type == DataType::Float32 ? Expression::call("float32", {result}) : result;
}

} // namespace milliard::adql
