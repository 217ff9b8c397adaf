#pragma once

#include "core/table/value.h"

namespace milliard {

struct Token {
    enum class Kind : std::uint8_t { Literal, Word, QuotedName, Symbol, End };

    Kind kind = Kind::End;
    /// As it was typed, without any quotes.
    std::string text;
    /// For words, in lower case, and for symbols; otherwise empty, so that quoted text is never a keyword.
    std::string spelling;
    Value value;
    std::size_t position = 0;
};

/// Cuts an expression into tokens, one at a time. Throws ExpressionError.
class Lexer {
public:
    explicit Lexer(std::string_view text) : m_text(text) {}

    Token next();

private:
    Token number();
    std::string quoted();

    std::string_view m_text;
    std::size_t m_position = 0;
};

} // namespace milliard
