#pragma once

#include "core/pushdown/sql_dialect.h"

namespace milliard::pushdown {

/// `from` is the table's name in ADQL. `table` must outlive the dialect.
std::unique_ptr<SqlDialect> makeArchiveDialect(std::string from, const TableInfo& table);

} // namespace milliard::pushdown
