#pragma once

#include "core/expr/expression.h"
#include "core/table/schema.h"

#include <optional>

namespace milliard {

/// A virtual column or a named selection.
struct Definition {
    std::string name;
    Expression expression;

    bool operator==(const Definition&) const = default;
};

/// The names that an expression may use: a table's columns, and definitions made on top of them.
/// A name matches exactly, or else ignoring case where that is unique. Wrong names throw ExpressionError.
class Scope {
public:
    /// `table` must outlive the scope.
    explicit Scope(const TableInfo& table, std::vector<Definition> definitions = {});

    const TableInfo& table() const { return *m_table; }
    std::vector<std::string> names() const;

    /// With every name spelled exactly as it was declared.
    Expression respell(const Expression& expression) const;

    /// With definitions written out, so that only the table's own columns are named. Refuses cycles.
    Expression resolve(const Expression& expression) const;

    /// Parses and respells, after checking that the result can be evaluated. A name that is the whole text needs
    /// no backticks, unless the text also makes sense as a formula.
    Expression read(std::string_view text) const;

    /// The column that the expression would make: its type, and a stored column's unit and description.
    ColumnInfo describe(const Expression& expression) const;

private:
    class Resolver;

    std::optional<std::string> exactName(const Expression& name) const;

    const TableInfo* m_table;
    std::vector<Definition> m_definitions;
};

} // namespace milliard
