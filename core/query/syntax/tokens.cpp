#include "core/query/syntax/tokens.h"

#include "core/base/text.h"
#include "core/base/utf8.h"
#include "core/expr/spelling.h"
#include "core/expr/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace milliard::adql {
namespace {

/// Those of SQL-92, and then ADQL's own.
constexpr std::string_view reservedWords =
    "ABSOLUTE ACTION ADD ALL ALLOCATE ALTER AND ANY ARE AS ASC ASSERTION AT AUTHORIZATION AVG BEGIN BETWEEN BIT "
    "BIT_LENGTH BOTH BY CASCADE CASCADED CASE CAST CATALOG CHAR CHARACTER CHARACTER_LENGTH CHAR_LENGTH CHECK CLOSE "
    "COALESCE COLLATE COLLATION COLUMN COMMIT CONNECT CONNECTION CONSTRAINT CONSTRAINTS CONTINUE CONVERT CORRESPONDING "
    "COUNT CREATE CROSS CURRENT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURSOR DATE DAY DEALLOCATE "
    "DECIMAL DECLARE DEFAULT DEFERRABLE DEFERRED DELETE DESC DESCRIBE DESCRIPTOR DIAGNOSTICS DISCONNECT DISTINCT "
    "DOMAIN DOUBLE DROP ELSE END ESCAPE EXCEPT EXCEPTION EXEC EXECUTE EXISTS EXTERNAL EXTRACT FALSE FETCH FIRST FLOAT "
    "FOR FOREIGN FOUND FROM FULL GET GLOBAL GO GOTO GRANT GROUP HAVING HOUR IDENTITY IMMEDIATE IN INDICATOR INITIALLY "
    "INNER INPUT INSENSITIVE INSERT INT INTEGER INTERSECT INTERVAL INTO IS ISOLATION JOIN KEY LANGUAGE LAST LEADING "
    "LEFT LEVEL LIKE LOCAL LOWER MATCH MAX MIN MINUTE MODULE MONTH NAMES NATIONAL NATURAL NCHAR NEXT NO NOT NULL "
    "NULLIF NUMERIC OCTET_LENGTH OF ON ONLY OPEN OPTION OR ORDER OUTER OUTPUT OVERLAPS PAD PARTIAL POSITION PRECISION "
    "PREPARE PRESERVE PRIMARY PRIOR PRIVILEGES PROCEDURE PUBLIC READ REAL REFERENCES RELATIVE RESTRICT REVOKE RIGHT "
    "ROLLBACK ROWS SCHEMA SCROLL SECOND SECTION SELECT SESSION SESSION_USER SET SIZE SMALLINT SOME SPACE SQL SQLCODE "
    "SQLERROR SQLSTATE SUBSTRING SUM SYSTEM_USER TABLE TEMPORARY THEN TIME TIMESTAMP TIMEZONE_HOUR TIMEZONE_MINUTE TO "
    "TRAILING TRANSACTION TRANSLATE TRANSLATION TRIM TRUE UNION UNIQUE UNKNOWN UPDATE UPPER USAGE USER USING VALUE "
    "VALUES VARCHAR VARYING VIEW WHEN WHENEVER WHERE WITH WORK WRITE YEAR ZONE "
    "ABS ACOS AREA ASIN ATAN ATAN2 BIGINT BOX CEILING CENTROID CIRCLE CONTAINS COORD1 COORD2 COORDSYS COS COT DEGREES "
    "DISTANCE EXP FLOOR ILIKE INTERSECTS IN_UNIT LOG LOG10 MOD OFFSET PI POINT POLYGON POWER RADIANS RAND REGION ROUND "
    "SIN SQRT TAN TOP TRUNCATE";

constexpr auto foreignMarks = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"^", "write POWER(x, y)"},
    {"**", "write POWER(x, y)"},
    {"%", "write MOD(x, y)"},
    {"&&", "write AND"},
    {"==", "write ="},
    {"::", "write CAST(x AS type)"},
    {"/*", "a comment starts with -- and ends with its line"},
});

bool isReserved(const std::string& capitals) {
    static const std::set<std::string_view> words = [] {
        std::set<std::string_view> all;
        for (std::string_view rest = reservedWords; !rest.empty();) {
            all.insert(takeUntil(rest, ' '));
        }
        return all;
    }();
    return words.contains(capitals);
}

bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::size_t lengthOfWord(std::string_view text) {
    return std::ranges::find_if_not(text, [](char c) { return isLetter(c) || syntax::isDigit(c) || c == '_'; }) -
           text.begin();
}

/// Web pages and editors put the last two into queries.
std::size_t lengthOfBlank(std::string_view text) {
    for (const std::string_view blank : {" ", "\t", "\n", "\r", "\f", "\u00A0", "\uFEFF"}) {
        if (text.starts_with(blank)) {
            return blank.size();
        }
    }
    return 0;
}

Token readQuoted(std::string_view text) {
    const char quote = text[0];
    Token token{quote == '"' ? Token::Kind::QuotedName : Token::Kind::Text};
    for (std::size_t at = 1; at < text.size(); ++at) {
        const bool isQuote = text[at] == quote;
        at += isQuote ? 1 : 0;
        if (isQuote && (at == text.size() || text[at] != quote)) {
            token.length = at;
            return quote == '"' && at == 2 ? Token{Token::Kind::Faulty, "a name cannot be empty", 0, at} : token;
        }
        token.text += text[at];
    }
    return {Token::Kind::Faulty, fmt::format("this {} is never closed", quote), 0, text.size()};
}

Token readNumber(std::string_view text) {
    const auto afterDigits = [&](std::size_t at) {
        return std::min(text.find_first_not_of("0123456789", at), text.size());
    };
    const auto has = [&](std::size_t at, std::string_view any) {
        return at < text.size() && any.find(text[at]) != std::string_view::npos;
    };
    std::size_t end = afterDigits(0);
    end = has(end, ".") ? afterDigits(end + 1) : end;
    if (const std::size_t exponent = end + (has(end + 1, "+-") ? 2 : 1);
        has(end, "eE") && has(exponent, "0123456789")) {
        end = afterDigits(exponent);
    }
    if (const std::size_t length = end + lengthOfWord(text.substr(end)); length > end) {
        return {Token::Kind::Faulty,
                fmt::format("{0} is no number; a name that starts with a digit is written \"{0}\"",
                            shortened(text.substr(0, length))),
                0, length};
    }
    return {Token::Kind::Number, std::string(text.substr(0, end)), 0, end};
}

Token readToken(std::string_view text) {
    if (text.starts_with("--")) {
        return {Token::Kind::Comment, "", 0, std::min(text.find_first_of("\r\n"), text.size())};
    }
    if (text[0] == '\'' || text[0] == '"') {
        return readQuoted(text);
    }
    if (syntax::isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && syntax::isDigit(text[1]))) {
        return readNumber(text);
    }
    if (const std::string word(text.substr(0, lengthOfWord(text))); !word.empty()) {
        if (word[0] == '_') {
            return {Token::Kind::Faulty, fmt::format("a name that starts with _ is written \"{}\"", shortened(word)), 0,
                    word.size()};
        }
        const std::string capitals = uppered(word);
        return isReserved(capitals) ? Token{Token::Kind::Keyword, capitals, 0, word.size()}
                                    : Token{Token::Kind::Name, word, 0, word.size()};
    }
    if (text.starts_with(syntax::typesetMinus)) {
        return {Token::Kind::Mark, "-", 0, syntax::typesetMinus.size()};
    }
    for (const auto& [mark, advice] : foreignMarks) {
        if (text.starts_with(mark)) {
            return {Token::Kind::Faulty, fmt::format("ADQL has no {}; {}", mark, advice), 0, mark.size()};
        }
    }
    for (const std::string_view mark :
         {"<>", "!=", "<=", ">=", "||", "<", ">", "=", "+", "-", "*", "/", "(", ")", ",", ".", ";", ":", "!"}) {
        if (text.starts_with(mark)) {
            return {Token::Kind::Mark, std::string(mark), 0, mark.size()};
        }
    }
    const std::string_view character(text.begin(), std::find_if(text.begin() + 1, text.end(), startsCharacter));
    return {Token::Kind::Faulty,
            fmt::format("ADQL has no {}; text goes in plain single quotes, and an unusual name in double ones",
                        shortened(character)),
            0, character.size()};
}

} // namespace

std::vector<Token> tokenise(std::string_view text) {
    std::vector<Token> tokens;
    for (std::size_t at = 0; at < text.size();) {
        if (const std::size_t blank = lengthOfBlank(text.substr(at)); blank > 0) {
            at += blank;
            continue;
        }
        tokens.push_back(readToken(text.substr(at)));
        tokens.back().position = at;
        at += tokens.back().length;
    }
    tokens.push_back({.position = text.size()});
    return tokens;
}

std::string delimited(std::string_view name) {
    const bool isPlain =
        !name.empty() && isLetter(name[0]) && lengthOfWord(name) == name.size() && !isReserved(uppered(name));
    return isPlain ? std::string(name) : quotedText(name, '"');
}

std::string quotedText(std::string_view text, char quote) {
    std::string quoted(1, quote);
    for (const char c : text) {
        quoted.append(c == quote ? 2 : 1, c);
    }
    return quoted + quote;
}

std::string suggestion(std::string_view typed, std::span<const std::string> candidates,
                       std::string (*spelled)(std::string_view)) {
    const std::string& nearest = nearestSpelling(typed, candidates);
    return unlikeness(typed, nearest) < 0.35
               ? fmt::format(" (the nearest is {})", spelled != nullptr ? spelled(nearest) : nearest)
               : "";
}

} // namespace milliard::adql
