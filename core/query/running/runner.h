#pragma once

#include "core/query/meaning/plan.h"

#include <map>

namespace milliard::adql {

/// Turns a plan into derivations. Conditions move down to the tables, only the columns that are needed move up, and
/// nothing is copied until a sort, a grouping or a join must. Everything throws Error and Cancelled.
class Runner {
public:
    /// Makes a table. One that only takes notes may return null.
    using Derive = std::function<TableRef(const Derivation& derivation, const std::string& description)>;
    /// Learns that a cone is wanted of a stored table.
    using PrepareCone = std::function<void(const TableState& table, const SkyColumns& position)>;

    Runner(Derive derive, PrepareCone prepareCone)
        : m_derive(std::move(derive)), m_prepareCone(std::move(prepareCone)) {}

    /// All but the last step, which is returned with its description.
    std::pair<Sorting, std::string> run(const Plan& plan);

private:
    using Conditions = std::vector<Expression>;

    /// Rows that may exist only as a recipe. All expressions are over the table's columns.
    struct Rows {
        TableRef table;
        /// For descriptions.
        std::string label;
        std::map<std::string, Expression> values;
        Conditions conditions;
        std::vector<SortKey> order;
        std::int64_t offset = 0;
        std::int64_t limit = INT64_MAX;

        bool isCut() const { return offset > 0 || limit < INT64_MAX; }
        /// From symbols to the table's columns.
        Expression inTable(const Expression& expression) const;
        std::vector<Definition> inTable(std::vector<Definition> columns) const;
        Extract extract(const Symbols& symbols) const;
        Sorting sorting(std::vector<Definition> columns) const;
        std::string description() const;
    };

    // runner.cpp
    /// The operator's rows that meet the conditions, with a value for each wanted symbol.
    Rows rowsOf(const Operator& step, const Symbols& wanted, const Conditions& conditions);
    /// The same, in a form that a join or a grouping can read.
    Rows uncutRowsOf(const Operator& step, const Symbols& wanted, const Conditions& conditions);
    Rows rowsOf(const Scan& scan, const Symbols& wanted, const Conditions& conditions);
    Rows rowsOf(const Restrict& step, const Symbols& wanted, Conditions conditions);
    Rows rowsOf(const Extend& step, const Symbols& wanted, Conditions conditions);
    Rows rowsOf(const Number& step, const Symbols& wanted, const Conditions& conditions);
    Rows rowsOf(const Order& step, const Symbols& wanted, const Conditions& conditions);
    Rows rowsOf(const Stack& stack, const Symbols& wanted, const Conditions& conditions);
    Rows rowsOf(const Repeat& step, const Symbols& wanted, const Conditions& conditions);
    Rows made(const Derivation& derivation, const Symbols& columns, const std::string& description);
    Rows uncut(Rows rows, const Symbols& wanted);
    Rows restricted(Rows rows, const Symbols& wanted, const Conditions& conditions);
    Rows numbered(Rows rows, const std::string& symbol);
    std::string newSymbol();
    static Symbols alsoFor(Symbols symbols, std::span<const Expression> expressions);
    static Symbols among(const Symbols& symbols, const Symbols& provided);

    // joins.cpp
    struct Sides;
    Rows rowsOf(const Join& join, const Symbols& wanted, const Conditions& conditions);
    Rows rowsOf(const Flag& flag, const Symbols& wanted, const Conditions& conditions);
    Rows paired(const Rows& left, const Rows& right, const Conditions& on, Keep keep, const Symbols& wanted);

    // groups.cpp
    Rows rowsOf(const Group& group, const Symbols& wanted, const Conditions& conditions);
    Rows grouped(const Rows& input, const std::vector<Definition>& keys, const std::vector<Aggregate>& aggregates);
    Rows groupedAgain(const Rows& input, std::vector<Definition> keys, const Aggregate& aggregate);

    Derive m_derive;
    PrepareCone m_prepareCone;
    int m_steps = 0;
    int m_symbols = 0;
};

/// Reads `separation(…) <= reach`, whichever way round it is written.
struct Nearness {
    static std::optional<Nearness> in(const Expression& condition);

    std::array<SkyColumns, 2> positions;
    Expression reach;
};

} // namespace milliard::adql
