#pragma once

#include "core/pushdown/clickhouse/spelling.h"
#include "core/pushdown/sql_dialect.h"

namespace milliard::clickhouse {

/// `from` is the table's name in SQL. The others must outlive the dialect.
std::unique_ptr<pushdown::SqlDialect> makeDialect(std::string from, const TableInfo& table, const Spellings& spellings,
                                                  NanAsInteger nanAsInteger);

} // namespace milliard::clickhouse
