#pragma once

#include "core/query/syntax/tokens.h"
#include "core/query/syntax/tree.h"

namespace milliard::adql {

/// Recursive descent that never steps back, so its time is linear. Everything throws ExpressionError.
class Parser {
public:
    Parser(std::string_view text, std::span<const std::string> userFunctions);

    Statement statement();

private:
    // parser.cpp
    const Token& peek(std::size_t ahead = 0) const { return m_tokens[std::min(m_next + ahead, m_tokens.size() - 1)]; }
    bool take(std::string_view spelling);
    void expect(std::string_view spelling);
    /// Complains that the next token is not `what`.
    [[noreturn]] void miss(std::string_view what) const;
    bool opensSubquery(std::size_t token) const;
    Name name(std::string_view what);
    Path path(std::string_view what);
    std::optional<Name> alias();
    std::int64_t wholeNumber(std::string_view after);

    // clauses.cpp
    SubqueryPtr subquery();
    SubqueryPtr bracketedSubquery();
    SubqueryPtr setOperations(bool areIntersections);
    Select select();
    SelectItem selectItem();
    FromItem joins(FromItem left);
    FromItem table();
    bool startsJoin() const;

    // terms.cpp
    Term condition();
    Term value();
    Term connective(bool isConjunction);
    Term negation();
    Term predicate();
    Term test(Term subject);
    Term chain(std::size_t level);
    Term signedTerm();
    Term primary();
    Term number();
    Term call();
    Term matchedTables();
    Term aggregate();
    Term cast();
    std::vector<Term> valueList();

    std::string_view m_text;
    std::span<const std::string> m_userFunctions;
    std::vector<Token> m_tokens;
    /// For each opening bracket, the token that closes it.
    std::vector<std::size_t> m_closers;
    std::size_t m_next = 0;
    std::size_t m_tables = 0;
};

} // namespace milliard::adql
