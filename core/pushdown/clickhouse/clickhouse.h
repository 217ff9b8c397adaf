#pragma once

#include "core/engine/snapshot.h"
#include "core/formats/formats.h"

// Tables in ClickHouse. It all blocks, and throws Error and Cancelled.
namespace milliard::clickhouse {

TableRef openTable(const Source& source, const Progress& progress);

/// Throws the Error that load() would for this table, so that no work is spent before it.
void checkDestination(const Source& destination, IfExists ifExists);

/// Makes a table on each shard and a Distributed one over them, which appears whole or not at all. An empty table that
/// is not to be replaced is filled as it is.
void load(const RowSource& rows, const Source& destination, IfExists ifExists, const Progress& progress);

} // namespace milliard::clickhouse
