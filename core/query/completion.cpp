#include "core/query/completion.h"

#include "core/base/text.h"
#include "core/query/syntax/signatures.h"
#include "core/query/syntax/tokens.h"

#include <algorithm>
#include <set>

namespace milliard::adql {
namespace {

using Choices = std::vector<Completions::Choice>;

/// Those that the query names, or all if it names none yet. With a `qualifier`, only the one that goes by it.
std::vector<const TableState*> tablesMeant(std::span<const Token> tokens, std::span<const TableState> tables,
                                           const std::string& qualifier) {
    std::vector<const TableState*> all;
    std::vector<const TableState*> named;
    for (const TableState& table : tables) {
        all.push_back(&table);
        for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
            if (!tokens[at].isName() || !equalIgnoringCase(tokens[at].text, table.title)) {
                continue;
            }
            const Token& alias = tokens[at + (tokens[at + 1].is("AS") ? 2 : 1)];
            if (equalIgnoringCase(qualifier, table.title) ||
                (alias.isName() && equalIgnoringCase(qualifier, alias.text))) {
                return {&table};
            }
            named.push_back(&table);
        }
    }
    return named.empty() ? all : named;
}

void addColumns(const TableState& table, Choices& choices) {
    for (const ColumnInfo& column : table.info().columns) {
        choices.push_back(
            {delimited(column.name), column.description.empty() ? column.unit : shortened(column.description)});
    }
    for (const Definition& column : table.virtualColumns) {
        choices.push_back({delimited(column.name), shortened(column.expression.text())});
    }
    for (const NamedSelection& selection : table.selections) {
        choices.push_back({delimited(selection.name), "1 in this selection, else 0"});
    }
}

void addLanguage(Choices& choices) {
    for (const Signature& function : allSignatures()) {
        choices.push_back({std::string(function.name) + "(", std::string(function.usage) + ")"});
    }
    for (const char* word :
         {"SELECT", "DISTINCT", "TOP",     "FROM",        "WHERE",    "GROUP BY", "HAVING", "ORDER BY",
          "DESC",   "OFFSET",   "JOIN",    "LEFT JOIN",   "USING (",  "AND",      "NOT",    "BETWEEN",
          "LIKE",   "ILIKE",    "IS NULL", "IS NOT NULL", "EXISTS (", "UNION",    "EXCEPT", "INTERSECT",
          "WITH",   "CAST(",    "COUNT(",  "SUM(",        "AVG(",     "MIN(",     "MAX("}) {
        choices.push_back({word});
    }
}

} // namespace

Completions completionsAt(std::string_view text, std::size_t cursor, std::span<const TableState> tables,
                          const Vocabulary& archive) {
    std::vector<Token> before = tokenise(text.substr(0, cursor));
    before.pop_back();
    Completions found{cursor};
    if (!before.empty() && before.back().position + before.back().length == cursor &&
        before.back().kind != Token::Kind::Mark) {
        const bool opensName = before.back().kind == Token::Kind::Faulty && text[before.back().position] == '"';
        if (!opensName && before.back().kind != Token::Kind::Name && before.back().kind != Token::Kind::Keyword) {
            return found;
        }
        found.start = before.back().position;
        before.pop_back();
    }
    const std::string typed = lowered(text.substr(found.start, cursor - found.start));
    const bool isQualified = before.size() > 1 && before.back().is(".");

    Choices all;
    if (!before.empty() && (before.back().is("FROM") || before.back().is("JOIN"))) {
        all = archive.tables;
        for (const TableState& table : tables) {
            all.push_back({delimited(table.title), withCommas(table.info().rows) + " rows"});
        }
    } else {
        all = archive.columns;
        for (const TableState* table : tablesMeant(tokenise(text), tables, isQualified ? before.end()[-2].text : "")) {
            addColumns(*table, all);
        }
        if (!isQualified) {
            addLanguage(all);
        }
    }

    std::set<std::string> seen;
    std::ranges::copy_if(all, std::back_inserter(found.choices), [&](const Completions::Choice& choice) {
        const bool isWord = choice.hint.empty() && choice.text == uppered(choice.text);
        const std::size_t place = lowered(choice.text).find(typed);
        return (place == 0 || (place != std::string::npos && !isWord && !choice.text.ends_with('('))) &&
               seen.insert(choice.text).second;
    });
    std::ranges::stable_partition(
        found.choices, [&](const Completions::Choice& choice) { return lowered(choice.text).starts_with(typed); });
    return found;
}

} // namespace milliard::adql
