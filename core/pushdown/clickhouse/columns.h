#pragma once

#include "core/pushdown/clickhouse/client.h"
#include "core/pushdown/clickhouse/spelling.h"

namespace milliard::clickhouse {

struct StoredColumn {
    ColumnInfo info;
    /// As the server spells it.
    std::string type;
    Spelling spelling;
    /// It differs from ours where that would pass for an expression.
    std::string name;
    /// A row that is loaded without it gets null, or what its owner has declared.
    bool mayBeLeftOut = false;
};

/// None if there is no such table. Throws Error and Cancelled.
std::vector<StoredColumn> columnsOf(const Address& address, const Client& client, const Progress& progress);

/// For CREATE TABLE. What ClickHouse has no place for, such as a unit, goes into the comment.
std::string declarationOf(const ColumnInfo& column);

} // namespace milliard::clickhouse
