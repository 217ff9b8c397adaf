#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/expression.h"
#include "core/expr/lexer.h"
#include "core/expr/syntax.h"

#include <optional>

namespace milliard {
namespace {

using syntax::Precedence;

constexpr Precedence compared = syntax::tighterThan(Precedence::ComparisonKind);

/// Negative numbers are literals, which keeps the least int64 exact.
Expression negated(const Expression& operand) {
    constexpr auto least = std::numeric_limits<std::int64_t>::min();
    const Value& value = operand.value();
    if (const auto* real = std::get_if<double>(&value)) {
        return Expression::literal(-*real);
    }
    if (const auto* whole = std::get_if<std::int64_t>(&value); whole != nullptr && *whole != least) {
        return Expression::literal(-*whole);
    }
    if (value == Value(static_cast<std::uint64_t>(least))) {
        return Expression::literal(least);
    }
    return Expression::call("-", {operand});
}

/// A precedence-climbing parser.
class Parser {
public:
    explicit Parser(std::string_view text) : m_lexer(text), m_token(m_lexer.next()) {}

    Expression whole() {
        try {
            Expression result = parse(Precedence::Or);
            if (m_token.kind != Token::Kind::End) {
                expected("an operator");
            }
            return result;
        } catch (const ExpressionError&) {
            throw;
        } catch (const Error& beyondLimit) {
            throw ExpressionError(beyondLimit.what(), m_token.position);
        }
    }

private:
    Token take() { return std::exchange(m_token, m_lexer.next()); }

    bool accept(std::string_view spelling) {
        const bool found = m_token.spelling == spelling;
        if (found) {
            take();
        }
        return found;
    }

    void require(std::string_view spelling) {
        if (!accept(spelling)) {
            expected(fmt::format("\"{}\"", spelling));
        }
    }

    [[noreturn]] void expected(std::string_view what) const {
        const std::string found = m_token.kind == Token::Kind::End ? "the end" : fmt::format("\"{}\"", m_token.text);
        throw ExpressionError(fmt::format("expected {} but found {}", what, found), m_token.position);
    }

    Expression parse(Precedence loosest) {
        // An operand in brackets comes here twice, and whatever can be printed must be read back.
        if (++m_depth > 2 * limits::expressionDepth) {
            fail("the expression is nested more than {} deep", limits::expressionDepth);
        }
        Expression left = prefixed();
        std::optional<Expression> lastCompared;
        while (true) {
            const std::size_t position = m_token.position;
            const syntax::Infix* infix = syntax::findInfix(m_token.spelling);
            if (infix != nullptr && infix->precedence >= loosest) {
                take();
                left = joined(left, *infix, position, lastCompared);
            } else if (const auto tested = loosest <= Precedence::ComparisonKind ? test(left) : std::nullopt) {
                left = tested->at(position);
                lastCompared.reset();
            } else {
                --m_depth;
                return left;
            }
        }
    }

    /// Reads the right side of an operator. `a < b < c` is `a < b and b < c`, hence `lastCompared`.
    Expression joined(const Expression& left, const syntax::Infix& infix, std::size_t position,
                      std::optional<Expression>& lastCompared) {
        const bool isComparison = infix.precedence == Precedence::ComparisonKind;
        const bool isChained = isComparison && lastCompared;
        const Expression right =
            parse(infix.precedence == Precedence::Power ? Precedence::Sign : syntax::tighterThan(infix.precedence));
        const Expression result =
            Expression::call(std::string(infix.function), {isChained ? *lastCompared : left, right}).at(position);
        lastCompared = isComparison ? std::optional(right) : std::nullopt;
        return isChained ? Expression::call("and", {left, result}).at(position) : result;
    }

    /// The tests that are spelled in several words.
    std::optional<Expression> test(const Expression& subject) {
        const std::size_t position = m_token.position;
        const auto negatedIf = [position](bool isNegated, const Expression& plain) {
            return isNegated ? Expression::call("not", {plain.at(position)}) : plain;
        };
        if (accept("is")) {
            const bool isNegated = accept("not");
            if (m_token.spelling != "null" && m_token.spelling != "true") {
                expected("null or true");
            }
            return negatedIf(isNegated, Expression::call("is " + take().spelling, {subject}));
        }
        const bool isNegated = accept("not");
        if (m_token.spelling == "between" || m_token.spelling == "from") {
            const std::string_view separator = take().spelling == "from" ? "to" : "and";
            const Expression low = parse(compared);
            require(separator);
            return negatedIf(isNegated, Expression::call("from", {subject, low, parse(compared)}));
        }
        if (accept("in")) {
            require("(");
            if (m_token.spelling == ")") {
                expected("a value");
            }
            return negatedIf(isNegated, Expression::call("in", arguments({subject})));
        }
        if (isNegated) {
            require("like");
            return negatedIf(true, Expression::call("like", {subject, parse(compared)}));
        }
        return std::nullopt;
    }

    Expression prefixed() {
        const std::size_t position = m_token.position;
        if (accept("not") || accept("!")) {
            return Expression::call("not", {parse(Precedence::Not)}).at(position);
        }
        if (accept("-")) {
            return negated(parse(Precedence::Sign)).at(position);
        }
        if (accept("+")) {
            return parse(Precedence::Sign);
        }
        Expression result = atom().at(position);
        while (accept("[")) {
            result = Expression::call("[]", {result, parse(Precedence::Or)}).at(position);
            require("]");
        }
        return result;
    }

    Expression atom() {
        if (accept("(")) {
            Expression inner = parse(Precedence::Or);
            require(")");
            return inner;
        }
        if (accept("[")) {
            return numbers();
        }
        if (accept("null")) {
            return {};
        }
        if (m_token.spelling == "true" || m_token.spelling == "false") {
            return Expression::literal(take().spelling == "true");
        }
        if (m_token.kind == Token::Kind::Literal) {
            return Expression::literal(take().value);
        }
        if (m_token.kind != Token::Kind::Word && m_token.kind != Token::Kind::QuotedName) {
            expected("a value");
        }
        const Token name = take();
        return name.kind == Token::Kind::Word && accept("(") ? Expression::call(name.spelling, arguments({}))
                                                             : Expression::named(name.text);
    }

    /// Reads up to the closing bracket, appending to `list`.
    std::vector<Expression> arguments(std::vector<Expression> list) {
        if (accept(")")) {
            return list;
        }
        do {
            list.push_back(parse(Precedence::Or));
        } while (list.size() <= limits::expressionNodes && accept(","));
        if (list.size() <= limits::expressionNodes) {
            require(")");
        }
        return list;
    }

    Expression numbers() {
        std::vector<double> list;
        do {
            const double sign = accept("-") ? -1 : 1;
            if (m_token.kind != Token::Kind::Literal || std::holds_alternative<std::string>(m_token.value)) {
                expected("a number");
            }
            list.push_back(sign * toDouble(take().value));
        } while (accept(","));
        require("]");
        return Expression::list(std::move(list));
    }

    Lexer m_lexer;
    Token m_token;
    int m_depth = 0;
};

} // namespace

Expression Expression::parse(std::string_view text) {
    if (text.size() > limits::expressionBytes) {
        throw ExpressionError(fmt::format("an expression may have at most {} bytes", limits::expressionBytes), 0);
    }
    if (trimmed(text).empty()) {
        throw ExpressionError("the expression is empty", 0);
    }
    return Parser(text).whole();
}

} // namespace milliard
