#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What the parser and the printer must agree on.
namespace milliard::syntax {

/// From loosest to tightest. As in Python, `flags & 4 = 0` tests the masked bits.
enum class Precedence : std::uint8_t {
    Or,
    And,
    Not,
    ComparisonKind,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
    Atom
};

constexpr Precedence tighterThan(Precedence precedence) {
    return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

struct Infix {
    std::string_view spelling;
    std::string_view function;
    Precedence precedence;
};

inline constexpr auto infixes = std::to_array<Infix>({
    {"or", "or", Precedence::Or},
    {"||", "or", Precedence::Or},
    {"and", "and", Precedence::And},
    {"&&", "and", Precedence::And},
    {"=", "=", Precedence::ComparisonKind},
    {"==", "=", Precedence::ComparisonKind},
    {"!=", "!=", Precedence::ComparisonKind},
    {"<>", "!=", Precedence::ComparisonKind},
    {"/=", "!=", Precedence::ComparisonKind},
    {"<", "<", Precedence::ComparisonKind},
    {"<=", "<=", Precedence::ComparisonKind},
    {">", ">", Precedence::ComparisonKind},
    {">=", ">=", Precedence::ComparisonKind},
    {"like", "like", Precedence::ComparisonKind},
    {"|", "|", Precedence::BitOr},
    {"&", "&", Precedence::BitAnd},
    {"<<", "<<", Precedence::Shift},
    {">>", ">>", Precedence::Shift},
    {"+", "+", Precedence::Sum},
    {"-", "-", Precedence::Sum},
    {"*", "*", Precedence::Product},
    {"/", "/", Precedence::Product},
    {"%", "%", Precedence::Product},
    {"^", "^", Precedence::Power},
    {"**", "^", Precedence::Power},
});

constexpr const Infix* findInfix(std::string_view spelling) {
    for (const Infix& infix : infixes) {
        if (infix.spelling == spelling) {
            return &infix;
        }
    }
    return nullptr;
}

inline constexpr auto keywords = std::to_array<std::string_view>(
    {"and", "or", "not", "is", "in", "like", "between", "from", "to", "null", "true", "false"});

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// Bytes beyond ASCII count as letters, so that Greek names need no quotes.
constexpr bool isNameCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || isDigit(c) || (c & 0x80) != 0;
}

/// Unicode's minus sign, as pasted from a paper or from our own axes.
inline constexpr std::string_view typesetMinus = "−";

/// Of the letters and digits that `text` starts with, in bytes.
constexpr std::size_t wordLength(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && isNameCharacter(text[length]) && !text.substr(length).starts_with(typesetMinus)) {
        ++length;
    }
    return length;
}

} // namespace milliard::syntax
