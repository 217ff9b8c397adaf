#pragma once

#include "core/query/meaning/plan.h"
#include "core/query/meaning/shapes.h"
#include "core/query/syntax/tree.h"

#include <map>

namespace milliard::adql {

/// By its whole name, or else without the schema that only one of the two has. Throws ExpressionError.
const TableState& findTable(const Path& path, std::span<const TableState> tables);

/// Gives a statement its meaning: finds its tables and columns, checks its types, and makes its plan. It reads no row.
/// Everything throws ExpressionError.
class Binder {
public:
    /// `seed` is for RAND without one.
    Binder(const Statement& statement, std::span<const TableState> tables, std::int64_t seed);

    Plan plan();

private:
    /// A column, as the query can name it.
    struct Field {
        enum class Reach : std::uint8_t {
            Everywhere,
            /// A star leaves it out.
            ByName,
            /// USING has merged it with the other table's.
            WithItsTable
        };

        std::string name;
        Operand value;
        std::vector<std::string> table;
        Reach reach = Reach::Everywhere;
    };
    using Fields = std::vector<Field>;

    struct Relation {
        OperatorPtr root;
        Fields fields;
        /// Of its first table that has one.
        std::optional<Operand> position;
        /// Conditions that use an outer query's columns, and so are left to it.
        std::vector<Expression> correlations;
        bool hasAtMostOneRow = false;
    };

    /// Adds to a relation a column that a term needs: a subquery's, or the rows' numbers.
    struct Attachment {
        Expression condition;
        std::function<Operator::How(OperatorPtr input, Expression condition)> make;
    };

    /// What the terms of one SELECT can see, and what they have asked for.
    struct Block {
        const Relation& input;
        const Block* outer = nullptr;
        /// The items of the select list, for the clauses that may use their names.
        const Fields* outputs = nullptr;
        std::vector<Attachment> attachments;
        /// Null where aggregates are out of place. Their arguments' attachments go to `beforeGrouping`.
        std::vector<Aggregate>* aggregates = nullptr;
        Block* beforeGrouping = nullptr;
    };

    // binder.cpp
    std::string newSymbol(const std::string& wish, ColumnInfo column);
    ColumnInfo describe(const Expression& expression) const;
    /// Gives `expression` a symbol, unless it has one among `definitions`.
    Expression define(const Expression& expression, const std::string& wish, std::vector<Definition>& definitions);
    void warn(std::string warning);
    static void attach(OperatorPtr& root, std::vector<Attachment>& attachments);
    /// Null if there is none.
    static const Field* findField(const Path& path, const Fields& fields);
    static bool isOfTable(const Field& field, std::span<const Name> table);

    // tables.cpp
    Relation bindFrom(const Select& select, const Block* outer);
    Relation bindItem(const FromItem& item, const Block* outer);
    Relation bindTable(const FromItem& item);
    Relation scanOf(const TableState& table, const std::string& alias);
    Relation bindJoin(const FromItem& join, const Block* outer);
    Expression mergeSharedColumns(const FromItem& join, Relation& left, Relation& right);
    /// With a symbol for each value, so that an outer join can make it null.
    Relation asTable(Relation relation);

    // selects.cpp
    class SelectBinder;
    Relation bindSubquery(const Subquery& subquery, const Block* outer);
    std::vector<SortKey> sortKeys(const Subquery& subquery, const Fields& outputs, Block& block);
    Operand outputOrTerm(const Term& term, const Fields& outputs, Block& block);

    // sets.cpp
    Relation bindSet(const SetOperation& operation, std::size_t position, const Block* outer);
    std::pair<Stack, Fields> stacked(std::vector<Relation> parts, std::size_t position);

    // values.cpp
    Operand operand(const Term& term, Block& block);
    Expression scalar(const Term& term, Block& block);
    Operand shape(const Term& term, Block& block);
    Operand asShape(const Operand& value, std::size_t position) const;
    Operand column(const Term& term, const Block& block);
    std::string whyNoColumn(const Path& path, const Block& block) const;
    Expression chain(const Term& term, Block& block);
    Expression quotient(const Expression& dividend, const Expression& divisor);
    Operand cast(const Term& term, Block& block);
    Expression aggregate(const Term& term, Block& block);

    // calls.cpp
    Operand call(const Term& term, Block& block);
    Operand construct(const Term& term, Block& block);
    Operand ofShapes(const Term& term, Block& block);
    Expression random(const Term& term, Block& block);
    Expression inUnit(const Term& term, Block& block);

    // conditions.cpp
    /// Checked.
    Expression condition(const Term& term, Block& block);
    /// Under an odd number of NOTs it matters whether it is false, and else only whether it is true.
    Expression predicate(const Term& term, Block& block, bool isNegated);
    Expression comparison(const Term& term, Block& block);
    Expression inSubquery(const Term& term, Block& block, bool isNegated);
    Expression hasPartner(const Relation& inner, const Expression& condition, Block& block);
    Operand scalarSubquery(const Term& term, Block& block);

    const Statement& m_statement;
    std::span<const TableState> m_tables;
    std::int64_t m_seed;
    /// A table of WITH sees only those before it.
    std::size_t m_visibleCommonTables;
    std::size_t m_tablesRead = 0;
    std::size_t m_depth = 0;
    /// Has a column for each symbol.
    TableInfo m_symbols;
    std::map<std::string, std::size_t> m_placesByLoweredName;
    /// The SELECT that is being bound.
    const Select* m_innermost = nullptr;
    std::vector<std::string> m_warnings;
};

} // namespace milliard::adql
