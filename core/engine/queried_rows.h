#pragma once

#include "core/engine/engine.h"
#include "core/expr/scope.h"
#include "core/formats/row_source.h"

namespace milliard {

class RowSpool;

/// The rows of a table that pass a filter, as a source for export. They come through the engine, from wherever it is.
class QueriedRows : public RowSource {
public:
    struct Choice {
        /// Not yet resolved, like `where`.
        std::vector<Definition> columns;
        std::optional<Expression> where;
        std::int64_t limit = std::numeric_limits<std::int64_t>::max();
    };

    /// Blocks while it counts the rows. Throws Error and Cancelled.
    QueriedRows(Engine& engine, TableRef table, const Scope& scope, const Choice& choice, const Progress& progress);

    const TableInfo& info() const override { return m_info; }
    void read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const override;

protected:
    /// For other labels, of the table or of its columns.
    TableInfo& labels() { return m_info; }

private:
    void readOnce(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const;

    Engine& m_engine;
    TableRef m_table;
    std::vector<Expression> m_expressions;
    std::optional<Expression> m_where;
    TableInfo m_info;
    /// The first reading of a table whose rows have no order, since a second would not match it.
    mutable std::shared_ptr<RowSpool> m_spool;
};

/// Every column that can be read, each under its own name.
std::vector<Definition> storedColumns(const TableInfo& table);

} // namespace milliard
