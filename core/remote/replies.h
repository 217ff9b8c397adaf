#pragma once

#include "core/engine/engine.h"
#include "core/net/http.h"
#include "core/table/value.h"

// What all the Virtual Observatory's services send: a VOTable. It all blocks, and throws Error and Cancelled.
namespace milliard::remote {

struct Fetched {
    /// It has no lasting source: see keep().
    TableRef table;
    /// Why rows are or may be missing; empty if none are.
    std::string truncation;
    /// How much of that is certain: without it, the number of rows only looks like a limit.
    bool isSurelyTruncated = false;
    net::Traffic traffic;
    /// The reply up to its first row, for what a table does not keep, such as utypes.
    std::string preamble;
    /// How many the reply has.
    std::size_t tables = 1;
};

/// The first table of the reply. An error that it reports is thrown, whatever the status and even after rows.
/// `rowLimit` is the limit that the service was asked for or is known to have, if any.
Fetched fetchTable(Engine& engine, const net::Request& request, std::optional<std::int64_t> rowLimit,
                   const Progress& progress);

/// A small table in memory.
class Records {
public:
    Records() = default;
    /// Cells of arrays are left null.
    Records(Engine& engine, const TableRef& table, const Progress& progress);

    const std::vector<ColumnInfo>& columns() const { return m_columns; }
    std::size_t size() const { return m_rows.size(); }
    const Value& at(std::size_t row, std::size_t column) const { return m_rows[row][column]; }
    /// Case does not count. It is empty for null, and where there is no such column.
    std::string text(std::size_t row, std::string_view column) const;

private:
    std::vector<ColumnInfo> m_columns;
    std::vector<std::vector<Value>> m_rows;
};

} // namespace milliard::remote
