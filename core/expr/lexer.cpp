#include "core/expr/lexer.h"

#include "core/base/text.h"
#include "core/expr/expression.h"
#include "core/expr/syntax.h"

#include <fast_float/fast_float.h>

#include <charconv>

namespace milliard {

Token Lexer::next() {
    m_position = std::min(m_text.find_first_not_of(" \t\r\n", m_position), m_text.size());
    const std::size_t start = m_position;
    const std::string_view rest = m_text.substr(start);
    if (rest.empty()) {
        return {.position = start};
    }
    if (syntax::isDigit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && syntax::isDigit(rest[1]))) {
        return number();
    }
    if (rest[0] == '`') {
        return {.kind = Token::Kind::QuotedName, .text = quoted(), .position = start};
    }
    if (rest[0] == '\'' || rest[0] == '"') {
        const std::string text = quoted();
        return {.kind = Token::Kind::Literal, .text = text, .value = text, .position = start};
    }
    if (rest.starts_with(syntax::typesetMinus)) {
        m_position += syntax::typesetMinus.size();
        return {.kind = Token::Kind::Symbol, .text = "-", .spelling = "-", .position = start};
    }
    if (syntax::isNameCharacter(rest[0])) {
        const std::string word(rest.substr(0, syntax::wordLength(rest)));
        m_position += word.size();
        return {.kind = Token::Kind::Word, .text = word, .spelling = lowered(word), .position = start};
    }
    const std::string symbol(rest.substr(0, syntax::findInfix(rest.substr(0, 2)) != nullptr ? 2 : 1));
    m_position += symbol.size();
    return {.kind = Token::Kind::Symbol, .text = symbol, .spelling = symbol, .position = start};
}

Token Lexer::number() {
    const char* first = m_text.data() + m_position;
    const char* last = m_text.data() + m_text.size();
    const bool isHex = lowered(m_text.substr(m_position, 2)) == "0x";

    std::uint64_t whole = 0;
    double real = 0;
    const auto asWhole = std::from_chars(first + (isHex ? 2 : 0), last, whole, isHex ? 16 : 10);
    const auto asReal = fast_float::from_chars(first, last, real);
    const bool isWhole = asWhole.ec == std::errc() && asWhole.ptr >= asReal.ptr;
    const char* end = isWhole ? asWhole.ptr : asReal.ptr;
    if (const std::string_view rest(end, last); syntax::wordLength(rest) > 0 || rest.starts_with('.')) {
        throw ExpressionError("this is not a number; a name that starts with a digit needs `backticks`", m_position);
    }
    Token token{.kind = Token::Kind::Literal,
                .text = std::string(first, end),
                .value = isWhole ? Value(whole) : Value(real),
                .position = m_position};
    m_position += token.text.size();
    return token;
}

std::string Lexer::quoted() {
    const std::size_t start = m_position;
    const char quote = m_text[start];
    std::string text;
    for (++m_position; m_position < m_text.size(); ++m_position) {
        if (m_text[m_position] == quote) {
            ++m_position;
            if (!m_text.substr(m_position).starts_with(quote)) {
                return text;
            }
        }
        text += m_text[m_position];
    }
    throw ExpressionError(fmt::format("this {} is never closed", quote), start);
}

} // namespace milliard
