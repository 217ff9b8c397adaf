#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace milliard::adql {

struct Token {
    enum class Kind : std::uint8_t { Name, Keyword, QuotedName, Text, Number, Mark, Comment, Faulty, End };

    Kind kind = Kind::End;
    /// Without quotes. A keyword is in capitals, and a faulty token says what is wrong with it.
    std::string text;
    /// In bytes.
    std::size_t position = 0;
    std::size_t length = 0;

    bool is(std::string_view spelling) const {
        return (kind == Kind::Keyword || kind == Kind::Mark) && text == spelling;
    }
    bool isName() const { return kind == Kind::Name || kind == Kind::QuotedName; }
};

/// Takes any text, so that a half-typed query can be coloured. The last token is the End.
std::vector<Token> tokenise(std::string_view text);

/// The name as a query must write it: in double quotes, if it is reserved or not a plain word.
std::string delimited(std::string_view name);
std::string quotedText(std::string_view text, char quote = '\'');

/// " (the nearest is …)", as `spelled` writes that; empty if none is much like `typed`.
std::string suggestion(std::string_view typed, std::span<const std::string> candidates,
                       std::string (*spelled)(std::string_view) = nullptr);

} // namespace milliard::adql
