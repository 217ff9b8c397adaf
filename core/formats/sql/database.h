#pragma once

#include "core/formats/format.h"

// Tables and queries at `sqlite:FILE`, `postgresql://USER@HOST:PORT/DATABASE` and `odbc:DSN`.
namespace milliard::sql {

/// Whether what follows the `#` is a query and not a table's name.
bool isQuery(const Source& source);

/// The query's result, or else all tables and views. Their rows are fetched when they are opened.
std::vector<TableEntry> tablesAt(const Source& source);

/// For an SQLite file that is opened like any other.
std::shared_ptr<const Reader> makeSqliteReader();

} // namespace milliard::sql
