#pragma once

#include "core/document/workspace.h"

#include <set>

// What a query means, as a tree of relational operators. Every column in it has a name of its own, its *symbol*, so an
// expression means the same wherever in the tree it is moved.
namespace milliard::adql {

struct Operator;
using OperatorPtr = std::shared_ptr<const Operator>;
using Symbols = std::set<std::string>;

struct Scan {
    std::shared_ptr<const TableState> table;
    std::vector<Definition> columns;
};

struct Restrict {
    OperatorPtr input;
    Expression condition;
};

struct Extend {
    OperatorPtr input;
    std::vector<Definition> columns;
};

/// Adds a number that differs for each row.
struct Number {
    OperatorPtr input;
    std::string symbol;
};

struct Join {
    OperatorPtr left;
    OperatorPtr right;
    Expression condition;
    Keep keep = Keep::Inner;
};

/// Adds a flag: whether the row has a partner in `inner`.
struct Flag {
    OperatorPtr input;
    OperatorPtr inner;
    Expression condition;
    std::string symbol;
};

struct Aggregate {
    std::string symbol;
    Statistic statistic;
    bool isDistinct = false;
    bool isExtremeOfText = false;
};

struct Group {
    OperatorPtr input;
    std::vector<Definition> keys;
    std::vector<Aggregate> aggregates;
};

struct Order {
    OperatorPtr input;
    std::vector<SortKey> keys;
    std::int64_t offset = 0;
    std::int64_t limit = INT64_MAX;
};

/// The parts' rows one after another. All parts define the same symbols.
struct Stack {
    std::vector<Extend> parts;
};

struct Repeat {
    OperatorPtr input;
    Expression copies;
};

struct Operator {
    using How = std::variant<Scan, Restrict, Extend, Number, Join, Flag, Group, Order, Stack, Repeat>;

    /// Throws ExpressionError if it uses a symbol that its inputs lack, which can only be an outer query's.
    static OperatorPtr make(How how);

    bool provides(const Expression& expression) const;

    How how;
    Symbols symbols;
};

struct Plan {
    OperatorPtr root;
    /// Of the result, over the root's symbols.
    std::vector<Definition> columns;
    std::vector<std::string> warnings;
};

void addSymbols(const Expression& expression, Symbols& symbols);
Symbols symbolsIn(std::span<const Expression> expressions);
/// The conditions that `and` joins, without any that is plainly true.
std::vector<Expression> conjuncts(const Expression& condition);
/// With `and` or `or`, as a shallow tree. None at all are true.
Expression connected(const std::string& connective, std::span<const Expression> conditions);

/// `formula` calls the arguments a, b, c and so on.
Expression filledIn(std::string_view formula, std::span<const Expression> arguments, std::size_t position = 0);

/// For valid ADQL that is beyond us.
[[noreturn]] void refuse(std::string_view what, std::size_t position);

} // namespace milliard::adql
