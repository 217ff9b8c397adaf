// Values and conditions share one grammar, since a bracket may open either. Their sorts keep them apart.

#include "core/base/text.h"
#include "core/expr/expression.h"
#include "core/query/syntax/parser.h"
#include "core/query/syntax/signatures.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace milliard::adql {
namespace {

Term required(Term term, Sort needed) {
    // In the older form a region is a condition by itself.
    if (suits(term.sort, needed) ||
        (needed == Sort::Condition && term.kind == Term::Kind::Call && term.name == "REGION")) {
        return term;
    }
    constexpr std::array names{"a value", "a number", "text", "a shape", "a condition"};
    const bool isTest = term.name == "CONTAINS" || term.name == "INTERSECTS";
    throw ExpressionError(
        needed == Sort::Condition
            ? fmt::format("a condition is needed here, such as {}", isTest ? "1 = " + term.name + "(…)" : "x = 1")
            : fmt::format("{} is needed here, not {}", names.at(static_cast<std::size_t>(needed)),
                          names.at(static_cast<std::size_t>(term.sort))),
        term.position);
}

Term applied(std::string name, Sort sort, std::size_t position, Term first) {
    Term term{Term::Kind::Call, sort, position, std::move(name)};
    term.arguments.push_back(std::move(first));
    return term;
}

Term negatedIf(bool isNegated, Term term) {
    const std::size_t position = term.position;
    return isNegated ? applied("NOT", Sort::Condition, position, required(std::move(term), Sort::Condition))
                     : std::move(term);
}

template <std::size_t Count>
bool isAnyOf(const Token& token, const std::array<const char*, Count>& spellings) {
    return std::ranges::any_of(spellings, [&](std::string_view spelling) { return token.is(spelling); });
}

} // namespace

Term Parser::condition() {
    return required(connective(false), Sort::Condition);
}

Term Parser::value() {
    return required(chain(0), Sort::Unknown);
}

Term Parser::connective(bool isConjunction) {
    const std::string word = isConjunction ? "AND" : "OR";
    const auto operand = [&] { return isConjunction ? negation() : connective(true); };
    Term first = operand();
    if (!peek().is(word)) {
        return first;
    }
    Term all = applied(word, Sort::Condition, peek().position, required(std::move(first), Sort::Condition));
    while (take(word)) {
        all.arguments.push_back(required(operand(), Sort::Condition));
    }
    return all;
}

Term Parser::negation() {
    const bool isNegated = take("NOT");
    return negatedIf(isNegated, predicate());
}

Term Parser::predicate() {
    const std::size_t position = peek().position;
    if (take("EXISTS")) {
        return {
            .kind = Term::Kind::Exists, .sort = Sort::Condition, .position = position, .subquery = bracketedSubquery()};
    }
    Term subject = chain(0);
    if (const Token& mark = peek(); isAnyOf(mark, std::array{"=", "<>", "!=", "<", "<=", ">", ">="})) {
        ++m_next;
        Term comparison = applied(mark.is("<>") ? "!=" : mark.text, Sort::Condition, mark.position,
                                  required(std::move(subject), Sort::Unknown));
        comparison.arguments.push_back(value());
        if (isAnyOf(peek(), std::array{"<", "<=", ">", ">="})) {
            throw ExpressionError("comparisons cannot be chained; join them with AND, or write x BETWEEN a AND b",
                                  peek().position);
        }
        return comparison;
    }
    if (take("IS")) {
        const bool isNegated = take("NOT");
        expect("NULL");
        return negatedIf(isNegated,
                         applied("IS NULL", Sort::Condition, position, required(std::move(subject), Sort::Unknown)));
    }
    if (const bool isNegated = take("NOT");
        isNegated || isAnyOf(peek(), std::array{"BETWEEN", "IN", "LIKE", "ILIKE"})) {
        return negatedIf(isNegated, test(required(std::move(subject), Sort::Unknown)));
    }
    // Here the fault is more likely what follows than what was read.
    if (peek().kind == Token::Kind::Faulty) {
        miss("a comparison");
    }
    return subject;
}

Term Parser::test(Term subject) {
    Term term = applied(peek().text, Sort::Condition, peek().position, std::move(subject));
    if (take("BETWEEN")) {
        term.arguments.push_back(value());
        expect("AND");
        term.arguments.push_back(value());
    } else if (take("LIKE") || take("ILIKE")) {
        term.arguments[0] = required(std::move(term.arguments[0]), Sort::Text);
        term.arguments.push_back(required(value(), Sort::Text));
    } else if (!take("IN")) {
        miss("BETWEEN, IN or LIKE");
    } else if (opensSubquery(m_next)) {
        term.kind = Term::Kind::InSubquery;
        term.subquery = bracketedSubquery();
    } else {
        expect("(");
        std::ranges::move(valueList(), std::back_inserter(term.arguments));
    }
    return term;
}

Term Parser::chain(std::size_t level) {
    constexpr std::array<std::array<const char*, 2>, 3> marks{{{"||", "||"}, {"+", "-"}, {"*", "/"}}};
    const auto operand = [&] { return level + 1 < marks.size() ? chain(level + 1) : signedTerm(); };
    Term first = operand();
    if (!isAnyOf(peek(), marks[level])) {
        return first;
    }
    const Sort sort = level == 0 ? Sort::Text : Sort::Number;
    Term all = applied("", sort, peek().position, required(std::move(first), sort));
    all.kind = Term::Kind::Chain;
    while (isAnyOf(peek(), marks[level])) {
        all.name += m_tokens[m_next++].text[0];
        all.arguments.push_back(required(operand(), sort));
    }
    return all;
}

Term Parser::signedTerm() {
    const std::size_t position = peek().position;
    if (take("-")) {
        return applied("-", Sort::Number, position, required(primary(), Sort::Number));
    }
    return take("+") ? required(primary(), Sort::Number) : primary();
}

Term Parser::primary() {
    const Token& token = peek();
    if (opensSubquery(m_next)) {
        return {.kind = Term::Kind::Scalar, .position = token.position, .subquery = bracketedSubquery()};
    }
    if (take("(")) {
        Term inner = connective(false);
        expect(")");
        return inner;
    }
    if (take("NULL")) {
        return {.position = token.position};
    }
    if (token.kind == Token::Kind::Text) {
        ++m_next;
        return {.sort = Sort::Text, .position = token.position, .value = token.text};
    }
    if (token.kind == Token::Kind::Number) {
        return number();
    }
    if (peek(1).is("(") && (token.kind == Token::Kind::Name || token.kind == Token::Kind::Keyword)) {
        return token.is("CAST")                                                  ? cast()
               : isAnyOf(token, std::array{"COUNT", "SUM", "AVG", "MIN", "MAX"}) ? aggregate()
                                                                                 : call();
    }
    return {.kind = Term::Kind::Column, .position = token.position, .path = path("a value")};
}

Term Parser::number() {
    const Token& token = m_tokens[m_next++];
    Term literal{.sort = Sort::Number, .position = token.position};
    if (const std::optional<std::uint64_t> whole = numberIn<std::uint64_t>(token.text)) {
        literal.value = Expression::literal(*whole).value();
    } else if (const std::optional<double> real = numberIn<double>(token.text)) {
        literal.value = *real;
    } else {
        throw ExpressionError(shortened(token.text) + " is beyond the range of numbers", token.position);
    }
    return literal;
}

Term Parser::call() {
    const Token& token = peek();
    Term term{Term::Kind::Call, Sort::Unknown, token.position, uppered(token.text)};
    const Signature* signature = findSignature(term.name);
    const bool isDeclared = std::ranges::any_of(
        m_userFunctions, [&](const std::string& name) { return equalIgnoringCase(name, term.name); });
    if (term.name == "XMATCH" && !isDeclared) {
        return matchedTables();
    }
    if (signature == nullptr && !isDeclared) {
        std::vector<std::string> names(allSignatures().size());
        std::ranges::transform(allSignatures(), names.begin(), &Signature::name);
        throw ExpressionError(fmt::format("ADQL has no function {}{}", shortened(token.text),
                                          suggestion(term.name == "LN" ? "LOG" : token.text, names)),
                              token.position);
    }
    m_next += 2;
    if (!take(")")) {
        term.arguments = valueList();
    }
    if (signature != nullptr) {
        if (!signature->accepts(term.arguments)) {
            throw ExpressionError(
                fmt::format("{0} cannot take these arguments; write {0}({1})", term.name, signature->usage),
                term.position);
        }
        term.sort = signature->result;
    }
    return term;
}

Term Parser::matchedTables() {
    Term term{Term::Kind::Call, Sort::Number, peek().position, "XMATCH"};
    m_next += 2;
    while (term.arguments.empty() || take(",")) {
        Term table{.kind = Term::Kind::Matched, .position = peek().position, .name = take("!") ? "!" : ""};
        table.path = path("a table");
        if (take("(")) {
            table.arguments = valueList();
        }
        term.arguments.push_back(std::move(table));
    }
    expect(")");
    return term;
}

Term Parser::aggregate() {
    Term term{Term::Kind::Aggregate, Sort::Unknown, peek().position, peek().text};
    m_next += 2;
    const bool isExtreme = term.name == "MIN" || term.name == "MAX";
    term.sort = isExtreme ? Sort::Unknown : Sort::Number;
    if (term.name != "COUNT" || !take("*")) {
        term.isDistinct = !take("ALL") && take("DISTINCT");
        term.arguments.push_back(required(value(), term.name == "COUNT" ? Sort::Unknown : term.sort));
    }
    expect(")");
    return term;
}

Term Parser::cast() {
    Term term{Term::Kind::Cast, Sort::Unknown, peek().position};
    m_next += 2;
    term.arguments.push_back(value());
    expect("AS");
    term.name = peek().text;
    if (take("CHAR") || take("VARCHAR")) {
        term.sort = Sort::Text;
        if (take("(")) {
            term.value = wholeNumber(term.name);
            expect(")");
        }
    } else if (take("SMALLINT") || take("INTEGER") || take("BIGINT") || take("REAL")) {
        term.sort = Sort::Number;
    } else if (take("DOUBLE")) {
        expect("PRECISION");
        term.sort = Sort::Number;
    } else if (take("POINT") || take("CIRCLE") || take("POLYGON")) {
        term.sort = Sort::Geometry;
    } else if (!take("TIMESTAMP")) {
        throw ExpressionError("CAST needs one of SMALLINT, INTEGER, BIGINT, REAL, DOUBLE PRECISION, CHAR, VARCHAR, "
                              "TIMESTAMP, POINT, CIRCLE and POLYGON",
                              peek().position);
    }
    expect(")");
    return term;
}

/// With the bracket that closes it.
std::vector<Term> Parser::valueList() {
    std::vector<Term> values;
    while (values.empty() || take(",")) {
        values.push_back(value());
    }
    expect(")");
    return values;
}

} // namespace milliard::adql
