#include "core/base/limits.h"
#include "core/expr/expression.h"
#include "core/query/syntax/parser.h"

namespace milliard::adql {

Statement Parser::statement() {
    Statement whole;
    while (take(whole.with.empty() ? "WITH" : ",")) {
        Name given = name("a name");
        expect("AS");
        whole.with.push_back({std::move(given), bracketedSubquery()});
    }
    whole.query = subquery();
    take(";");
    if (peek().kind != Token::Kind::End) {
        miss("the end of the query");
    }
    return whole;
}

SubqueryPtr Parser::subquery() {
    SubqueryPtr body = setOperations(false);
    if (!peek().is("ORDER") && !peek().is("OFFSET")) {
        return body;
    }
    Subquery ordered = *body;
    if (take("ORDER")) {
        expect("BY");
        while (ordered.order.empty() || take(",")) {
            Term key = value();
            ordered.order.push_back({std::move(key), !take("ASC") && take("DESC")});
        }
    }
    ordered.offset = take("OFFSET") ? wholeNumber("OFFSET") : 0;
    return std::make_shared<Subquery>(std::move(ordered));
}

SubqueryPtr Parser::bracketedSubquery() {
    expect("(");
    SubqueryPtr inner = subquery();
    expect(")");
    return inner;
}

SubqueryPtr Parser::setOperations(bool areIntersections) {
    const auto operand = [&]() -> SubqueryPtr {
        if (!areIntersections) {
            return setOperations(true);
        }
        Subquery single{peek().position};
        if (peek().is("(")) {
            single.body = bracketedSubquery();
        } else {
            single.body = select();
        }
        return std::make_shared<Subquery>(std::move(single));
    };

    SubqueryPtr left = operand();
    while (areIntersections ? peek().is("INTERSECT") : peek().is("UNION") || peek().is("EXCEPT")) {
        using Kind = SetOperation::Kind;
        const Token& word = m_tokens[m_next++];
        SetOperation operation{areIntersections   ? Kind::Intersect
                               : word.is("UNION") ? Kind::Union
                                                  : Kind::Except,
                               take("ALL"), left};
        operation.right = operand();
        left = std::make_shared<Subquery>(Subquery{word.position, std::move(operation)});
    }
    return left;
}

Select Parser::select() {
    expect("SELECT");
    Select parsed{.isDistinct = !take("ALL") && take("DISTINCT")};
    if (take("TOP")) {
        parsed.top = wholeNumber("TOP");
    }
    while (parsed.items.empty() || take(",")) {
        parsed.items.push_back(selectItem());
    }
    expect("FROM");
    while (parsed.from.empty() || take(",")) {
        parsed.from.push_back(joins(table()));
    }
    if (take("WHERE")) {
        parsed.where = condition();
    }
    if (take("GROUP")) {
        expect("BY");
        while (parsed.groupBy.empty() || take(",")) {
            parsed.groupBy.push_back(value());
        }
    }
    if (take("HAVING")) {
        parsed.having = condition();
    }
    return parsed;
}

SelectItem Parser::selectItem() {
    if (take("*")) {
        return {};
    }
    std::size_t ahead = 0;
    while (peek(ahead).isName() && peek(ahead + 1).is(".")) {
        ahead += 2;
    }
    SelectItem item;
    if (peek(ahead).is("*")) {
        item.table = path("a table");
        expect(".");
        expect("*");
    } else {
        item.term = value();
        item.alias = alias();
    }
    return item;
}

bool Parser::startsJoin() const {
    return std::ranges::any_of(std::array{"JOIN", "NATURAL", "INNER", "LEFT", "RIGHT", "FULL"},
                               [this](std::string_view word) { return peek().is(word); });
}

FromItem Parser::joins(FromItem left) {
    while (startsJoin()) {
        FromItem join{.position = peek().position, .isNatural = take("NATURAL")};
        join.keep = take("LEFT") ? Keep::Left : take("RIGHT") ? Keep::Right : take("FULL") ? Keep::Outer : Keep::Inner;
        take(join.keep == Keep::Inner ? "INNER" : "OUTER");
        expect("JOIN");
        join.sides.push_back(std::move(left));
        join.sides.push_back(join.isNatural ? table() : joins(table()));

        if (!join.isNatural && take("USING")) {
            expect("(");
            while (join.sharedColumns.empty() || take(",")) {
                join.sharedColumns.push_back(name("a column"));
            }
            expect(")");
        } else if (!join.isNatural) {
            if (!take("ON")) {
                miss("ON or USING");
            }
            join.on = condition();
        }
        left = std::move(join);
    }
    return left;
}

FromItem Parser::table() {
    FromItem item{.position = peek().position};
    if (opensSubquery(m_next)) {
        item.subquery = bracketedSubquery();
        item.alias = alias();
        if (!item.alias) {
            miss("a name for the subquery");
        }
    } else if (take("(")) {
        item = joins(table());
        if (item.sides.empty()) {
            miss("JOIN");
        }
        expect(")");
    } else {
        if (++m_tables > limits::queryTables) {
            throw ExpressionError(fmt::format("the query names more than {} tables", limits::queryTables),
                                  item.position);
        }
        if (peek(1).is(":")) {
            item.node = name("a node");
            expect(":");
        }
        item.path = path("a table");
        item.alias = alias();
    }
    return item;
}

} // namespace milliard::adql
