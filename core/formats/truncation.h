#pragma once

#include "core/table/schema.h"

// That an archive sent only part of a result is noted in the table's origin, which every format but plain text stores.
// So the warning comes back whenever the table, or an export of it, is opened.
namespace milliard {

/// `source` as it is, if `cause` is empty.
std::string markedTruncated(const std::string& source, const std::string& cause);

/// The cause; empty for a table that is whole.
std::string truncationOf(const TableInfo& table);

} // namespace milliard
