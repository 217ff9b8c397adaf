#include "core/expr/expression.h"

#include "core/base/limits.h"
#include "core/base/utf8.h"

#include <algorithm>
#include <cmath>

namespace milliard {

std::string ExpressionError::describeIn(std::string_view text) const {
    constexpr std::size_t longestQuoted = 200;
    const std::size_t character = characterCount(text.substr(0, m_position)) + 1;
    return text.size() > longestQuoted ? fmt::format("{}, at character {} of the expression", what(), character)
                                       : fmt::format("{}, at character {} of \"{}\"", what(), character, text);
}

Expression::Expression() : Expression(Node{}) {}

Expression::Expression(Node node) {
    node.digest = Digest().with(node.kind).with(node.name).with(node.value.index()).with(toText(node.value));
    node.digest =
        node.digest.with({reinterpret_cast<const char*>(node.numbers.data()), node.numbers.size() * sizeof(double)});
    for (const Expression& argument : node.arguments) {
        node.digest = node.digest.with(argument.digest());
        node.depth = std::max(node.depth, argument.m_node->depth + 1);
        node.size += argument.m_node->size;
    }
    if (node.depth > limits::expressionDepth) {
        fail("the expression is nested more than {} deep", limits::expressionDepth);
    }
    if (node.size > limits::expressionNodes) {
        fail("the expression has more than {} parts when it is written out", limits::expressionNodes);
    }
    m_node = std::make_shared<const Node>(std::move(node));
}

Expression Expression::literal(Value value) {
    // Only the forms that the parser makes, so that text and tree correspond one to one.
    if (const auto* single = std::get_if<float>(&value)) {
        value = double{*single};
    }
    if (const auto* number = std::get_if<double>(&value); number != nullptr && std::isnan(*number)) {
        value = Null();
    }
    if (const auto* whole = std::get_if<std::uint64_t>(&value);
        whole != nullptr && std::in_range<std::int64_t>(*whole)) {
        value = static_cast<std::int64_t>(*whole);
    }
    return Expression(Node{.kind = Kind::Literal, .value = std::move(value)});
}

Expression Expression::named(std::string name) {
    return Expression(Node{.kind = Kind::Name, .name = std::move(name)});
}

Expression Expression::call(std::string function, std::vector<Expression> arguments) {
    return Expression(Node{.kind = Kind::Call, .name = std::move(function), .arguments = std::move(arguments)});
}

Expression Expression::list(std::vector<double> numbers) {
    return Expression(Node{.kind = Kind::List, .numbers = std::move(numbers)});
}

bool Expression::isCallOf(std::string_view function, std::size_t argumentCount) const {
    return kind() == Kind::Call && name() == function && arguments().size() == argumentCount;
}

bool Expression::mentions(std::string_view name) const {
    return (kind() == Kind::Name && this->name() == name) ||
           std::ranges::any_of(arguments(), [name](const Expression& argument) { return argument.mentions(name); });
}

Expression Expression::mapArguments(const std::function<Expression(const Expression&)>& change) const {
    if (kind() != Kind::Call) {
        return *this;
    }
    std::vector<Expression> changed;
    changed.reserve(arguments().size());
    for (const Expression& argument : arguments()) {
        changed.push_back(change(argument));
    }
    return call(name(), std::move(changed)).at(m_position);
}

Expression Expression::at(std::size_t position) const {
    Expression moved = *this;
    moved.m_position = position;
    return moved;
}

} // namespace milliard
