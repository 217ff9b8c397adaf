#pragma once

#include "core/engine/request.h"
#include "core/engine/result_cache.h"
#include "core/pushdown/link.h"

namespace milliard::pushdown {

using Row = std::vector<Value>;

/// The statements that answer one query, all about the rows that pass its filter. It all blocks, and throws Error and
/// Cancelled.
class Conversation {
public:
    /// `memory` keeps what later queries can use, and is null if they must not.
    Conversation(const Link& link, const TableInfo& table, std::optional<Expression> where, ResultCache* memory,
                 Progress progress);

    const TableInfo& table() const { return m_table; }
    bool isArchive() const { return m_link.isArchive(); }
    bool isFiltered() const { return m_where.has_value(); }
    SqlDialect& sql() { return *m_dialect; }
    const Progress& progress() const { return m_progress; }

    DataType typeOf(const Expression& number) const;

    void run(Select select, const RowSource::Consumer& consume);
    std::vector<Row> rowsOf(Select select);
    /// Of aggregates without keys.
    Row totalsOf(Select select);

    std::int64_t countRows();
    /// Of the rows in which none of these is null.
    std::int64_t countKnown(const std::vector<Expression>& values);

    /// Counts of known values that an earlier statement has brought.
    std::optional<std::int64_t> recallKnown(const std::vector<Expression>& values) const;
    void rememberKnown(const std::vector<Expression>& values, std::int64_t count);

private:
    Digest keyOf(const std::vector<Expression>& values) const;

    const Link& m_link;
    const TableInfo& m_table;
    std::optional<Expression> m_where;
    ResultCache* m_memory;
    Progress m_progress;
    std::unique_ptr<SqlDialect> m_dialect;
};

/// Throws Error unless a server's value is a count.
std::int64_t asCount(const Value& value);
/// A server's value, as valueAt() would give it from a column of that type.
Value asType(const Value& value, DataType type);

Expression isKnown(const Expression& value);

} // namespace milliard::pushdown
