#pragma once

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/table/value.h"

#include <functional>

namespace milliard {

/// An Error at a place in an expression's text.
class ExpressionError : public Error {
public:
    ExpressionError(const std::string& cause, std::size_t position) : Error(cause), m_position(position) {}

    /// In bytes from the start.
    std::size_t position() const { return m_position; }

    /// The cause, with the text and the place, for where the text cannot be underlined.
    std::string describeIn(std::string_view text) const;

private:
    std::size_t m_position;
};

/// An immutable formula, cheap to copy and to compare. Operators are calls too, named by their usual spelling.
class Expression {
public:
    enum class Kind : std::uint8_t { Literal, Name, Call, List };

    /// The literal null.
    Expression();

    static Expression literal(Value value);
    static Expression named(std::string name);
    /// Throws Error if the result would pass the limits on depth or size.
    static Expression call(std::string function, std::vector<Expression> arguments);
    /// Numbers in square brackets, such as a polygon's vertices.
    static Expression list(std::vector<double> numbers);

    /// Throws ExpressionError.
    static Expression parse(std::string_view text);
    /// Parses back to an equal expression.
    std::string text() const;

    Kind kind() const { return m_node->kind; }
    const Value& value() const { return m_node->value; }
    /// Of the column or the function.
    const std::string& name() const { return m_node->name; }
    const std::vector<Expression>& arguments() const { return m_node->arguments; }
    const std::vector<double>& numbers() const { return m_node->numbers; }

    bool isCallOf(std::string_view function, std::size_t argumentCount) const;
    bool mentions(std::string_view name) const;

    /// The same call with each argument replaced by `change(argument)`; anything but a call as it is.
    Expression mapArguments(const std::function<Expression(const Expression&)>& change) const;

    /// Where it stood in the text that was parsed. This is no part of its identity.
    std::size_t position() const { return m_position; }
    Expression at(std::size_t position) const;

    const Digest& digest() const { return m_node->digest; }
    bool operator==(const Expression& other) const { return digest() == other.digest(); }

private:
    struct Node {
        Kind kind = Kind::Literal;
        Value value;
        std::string name;
        std::vector<Expression> arguments;
        std::vector<double> numbers;
        Digest digest;
        int depth = 1;
        std::size_t size = 1;
    };

    explicit Expression(Node node);

    std::shared_ptr<const Node> m_node;
    std::size_t m_position = 0;
};

/// A column's name as it is written in an expression: in backticks, if it needs them.
std::string quotedName(std::string_view name);

} // namespace milliard
