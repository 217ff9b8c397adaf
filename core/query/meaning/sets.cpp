// UNION, EXCEPT and INTERSECT. Each stacks its sides and groups equal rows, which makes nulls equal, as SQL wants.

#include "core/expr/conversion.h"
#include "core/query/meaning/binder.h"

#include <algorithm>

namespace milliard::adql {
namespace {

/// The function that gives columns of these types one type; empty if they have it.
std::string commonCast(std::span<const ColumnInfo> columns, const std::string& name, std::size_t position) {
    const auto count = [&](auto test) { return std::ranges::count_if(columns, test, &ColumnInfo::type); };
    const auto countOf = [&](DataType type) { return std::ranges::count(columns, type, &ColumnInfo::type); };
    if (std::ranges::all_of(columns, [&](const ColumnInfo& column) {
            return column.type == columns[0].type && column.timeUnit == columns[0].timeUnit &&
                   column.shape == columns[0].shape;
        })) {
        return "";
    }
    if (countOf(DataType::Time) == std::ssize(columns)) {
        return "time";
    }
    if (countOf(DataType::String) + countOf(DataType::Time) > 0 || std::ranges::any_of(columns, &ColumnInfo::isArray) ||
        (countOf(DataType::UInt64) > 0 && count(isFloat) == 0)) {
        const auto other = std::ranges::find_if(
            columns, [&](const ColumnInfo& column) { return column.fullTypeName() != columns[0].fullTypeName(); });
        throw ExpressionError(fmt::format("the column {} is {} on one side and {} on another; CAST one of them", name,
                                          columns[0].fullTypeName(),
                                          (other != columns.end() ? *other : columns.back()).fullTypeName()),
                              position);
    }
    return count(isFloat) > 0 ? "float" : "int";
}

} // namespace

std::pair<Stack, Binder::Fields> Binder::stacked(std::vector<Relation> parts, std::size_t position) {
    Stack stack;
    Fields fields = parts[0].fields;
    for (Relation& part : parts) {
        if (part.fields.size() != fields.size()) {
            throw ExpressionError(fmt::format("the two sides select different numbers of columns: {} and {}",
                                              fields.size(), part.fields.size()),
                                  position);
        }
        stack.parts.push_back({(part = asTable(part)).root});
    }

    for (std::size_t index = 0; index < fields.size(); ++index) {
        Field& field = fields[index];
        if (std::ranges::any_of(parts, [&](const Relation& part) {
                const Operand& value = part.fields[index].value;
                return value.form != field.value.form || value.parts.size() != field.value.parts.size();
            })) {
            refuse(fmt::format("a set operation whose column {} holds different shapes", field.name), position);
        }
        for (std::size_t number = 0; number < field.value.parts.size(); ++number) {
            std::vector<Expression> values;
            std::vector<ColumnInfo> types;
            for (const Relation& part : parts) {
                if (values.emplace_back(part.fields[index].value.parts[number]) != Expression()) {
                    types.push_back(describe(values.back()));
                }
            }
            const std::string function = commonCast(types, field.name, position);
            for (Expression& value : values) {
                value = function.empty() ? value : Expression::call(function, {value});
            }
            const std::string symbol = newSymbol(field.name, !function.empty() ? describe(values[0])
                                                             : types.empty()   ? ColumnInfo()
                                                                               : types[0]);
            for (std::size_t part = 0; part < parts.size(); ++part) {
                stack.parts[part].columns.push_back({symbol, values[part]});
            }
            field.value.parts[number] = types.empty() ? Expression() : Expression::named(symbol);
        }
    }
    return {stack, fields};
}

Binder::Relation Binder::bindSet(const SetOperation& operation, std::size_t position, const Block* outer) {
    using Kind = SetOperation::Kind;

    // A run of like unions is stacked at once.
    std::vector<const Subquery*> operands{operation.left.get(), operation.right.get()};
    for (const SetOperation* earlier = nullptr;
         operation.kind == Kind::Union && (earlier = std::get_if<SetOperation>(&operands[0]->body)) != nullptr &&
         earlier->kind == Kind::Union && earlier->keepsRepeats == operation.keepsRepeats;) {
        operands[0] = earlier->right.get();
        operands.insert(operands.begin(), earlier->left.get());
    }
    std::vector<Relation> parts(operands.size());
    std::ranges::transform(operands, parts.begin(),
                           [&](const Subquery* operand) { return bindSubquery(*operand, outer); });
    auto [stack, fields] = stacked(std::move(parts), position);
    if (operation.kind == Kind::Union && operation.keepsRepeats) {
        return {Operator::make(std::move(stack)), fields};
    }

    Group group;
    for (const Definition& column : stack.parts[0].columns) {
        group.keys.push_back({column.name, Expression::named(column.name)});
        if (describe(group.keys.back().expression).valuesPerRow() != 1) {
            refuse("a set operation on an array, other than UNION ALL", position);
        }
    }
    std::vector<Expression> counts;
    for (std::size_t side = 0; operation.kind != Kind::Union && side < 2; ++side) {
        const std::string symbol = newSymbol(side == 0 ? "on the left" : "on the right", {.type = DataType::Int64});
        stack.parts[side].columns.push_back({symbol, Expression::literal(true)});
        stack.parts[1 - side].columns.push_back({symbol, Expression::literal(false)});
        group.aggregates.push_back({symbol, {Statistic::Kind::Sum, {counts.emplace_back(Expression::named(symbol))}}});
    }
    group.input = Operator::make(std::move(stack));
    OperatorPtr root = Operator::make(std::move(group));

    if (operation.keepsRepeats) {
        root = Operator::make(Repeat{root, Expression::call(operation.kind == Kind::Except ? "-" : "min", counts)});
    } else if (operation.kind != Kind::Union) {
        const Expression none = Expression::literal(std::int64_t{0});
        root = Operator::make(Restrict{
            root, Expression::call("and",
                                   {Expression::call(">", {counts[0], none}),
                                    Expression::call(operation.kind == Kind::Except ? "=" : ">", {counts[1], none})})});
    }
    return {root, fields};
}

} // namespace milliard::adql
