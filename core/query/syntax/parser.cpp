#include "core/query/syntax/parser.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/expression.h"

#include <algorithm>
#include <array>

namespace milliard::adql {
namespace {

/// What people know from other dialects of SQL.
constexpr auto foreignWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"CASE", "ADQL has no CASE"},
    {"CROSS", "ADQL has no CROSS JOIN; part the tables with a comma"},
    {"FALSE", "ADQL has no FALSE; compare with 0"},
    {"TRUE", "ADQL has no TRUE; compare with 1"},
    {"WITH", "WITH can stand only at the start of the whole query"},
});

} // namespace

bool Name::fits(std::string_view name) const {
    return isQuoted ? text == name : equalIgnoringCase(text, name);
}

std::string textOf(const Path& path) {
    std::string text;
    for (const Name& name : path) {
        text += (text.empty() ? "" : ".") + (name.isQuoted ? quotedText(name.text, '"') : name.text);
    }
    return text;
}

Parser::Parser(std::string_view text, std::span<const std::string> userFunctions)
    : m_text(text), m_userFunctions(userFunctions) {
    if (text.size() > limits::queryBytes) {
        throw ExpressionError(fmt::format("the query is longer than {} MiB", limits::queryBytes >> 20), 0);
    }
    m_tokens = tokenise(text);
    std::erase_if(m_tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });

    // The grammar recurses only through brackets and joins, so this bounds the depth of everything that follows.
    m_closers.resize(m_tokens.size(), m_tokens.size() - 1);
    std::vector<std::size_t> open;
    for (std::size_t index = 0; index < m_tokens.size(); ++index) {
        const Token& token = m_tokens[index];
        if (token.is("(")) {
            open.push_back(index);
        } else if (token.is(")") && !open.empty()) {
            m_closers[open.back()] = index;
            open.pop_back();
        }
        if (open.size() > limits::queryDepth) {
            throw ExpressionError(fmt::format("the query is nested more than {} deep", limits::queryDepth),
                                  token.position);
        }
    }
}

bool Parser::take(std::string_view spelling) {
    const bool isNext = peek().is(spelling);
    m_next += isNext ? 1 : 0;
    return isNext;
}

void Parser::expect(std::string_view spelling) {
    if (!take(spelling)) {
        miss(spelling);
    }
}

void Parser::miss(std::string_view what) const {
    const Token& token = peek();
    if (token.kind == Token::Kind::Faulty) {
        throw ExpressionError(token.text, token.position);
    }
    if (token.kind == Token::Kind::End) {
        throw ExpressionError(fmt::format("the query ends where {} should follow", what), token.position);
    }
    for (const auto& [word, advice] : foreignWords) {
        if (token.is(word)) {
            throw ExpressionError(std::string(advice), token.position);
        }
    }
    if (equalIgnoringCase(token.text, "limit") && peek(1).kind == Token::Kind::Number) {
        throw ExpressionError("ADQL has no LIMIT; write SELECT TOP " + shortened(peek(1).text), token.position);
    }

    constexpr auto clauseWords =
        std::to_array<std::string_view>({"AND", "AS", "EXCEPT", "FROM", "GROUP", "HAVING", "INTERSECT", "JOIN", "NOT",
                                         "ON", "OR", "ORDER", "SELECT", "UNION", "WHERE"});
    const std::string written = shortened(m_text.substr(token.position, token.length));
    const bool mayBeMeantAsName =
        token.kind == Token::Kind::Keyword && std::ranges::count(clauseWords, token.text) == 0;
    throw ExpressionError(
        fmt::format("expected {}, not {}{}", what, written,
                    mayBeMeantAsName
                        ? fmt::format("; ADQL reserves this word, so as a name it is written \"{}\"", written)
                        : ""),
        token.position);
}

bool Parser::opensSubquery(std::size_t token) const {
    if (!m_tokens[token].is("(")) {
        return false;
    }
    if (!m_tokens[token + 1].is("(")) {
        return m_tokens[token + 1].is("SELECT") || m_tokens[token + 1].is("WITH");
    }
    const Token& after = m_tokens[std::min(m_closers[token + 1] + 1, m_tokens.size() - 1)];
    return std::ranges::any_of(std::array{")", "UNION", "EXCEPT", "INTERSECT", "ORDER", "OFFSET"},
                               [&](std::string_view word) { return after.is(word); }) &&
           opensSubquery(token + 1);
}

Name Parser::name(std::string_view what) {
    if (!peek().isName()) {
        miss(what);
    }
    const Token& token = m_tokens[m_next++];
    return {token.text, token.kind == Token::Kind::QuotedName, token.position};
}

Path Parser::path(std::string_view what) {
    constexpr std::size_t mostParts = 4;
    Path parts{name(what)};
    while (parts.size() < mostParts && !peek(1).is("*") && take(".")) {
        parts.push_back(name(what));
    }
    return parts;
}

std::optional<Name> Parser::alias() {
    const bool isLimit = equalIgnoringCase(peek().text, "limit") && peek(1).kind == Token::Kind::Number;
    return take("AS") || (peek().isName() && !isLimit) ? std::optional(name("a name")) : std::nullopt;
}

std::int64_t Parser::wholeNumber(std::string_view after) {
    const std::optional<std::int64_t> whole = numberIn<std::int64_t>(peek().text);
    if (peek().kind != Token::Kind::Number || !whole) {
        miss(fmt::format("a whole number after {}", after));
    }
    ++m_next;
    return *whole;
}

Statement parse(std::string_view text, std::span<const std::string> userFunctions) {
    return Parser(text, userFunctions).statement();
}

} // namespace milliard::adql
