#pragma once

#include "core/table/schema.h"
#include "core/table/value.h"

namespace milliard {

/// What typed text means in a column, as valueAt() would give it. Throws Error if the column cannot hold it.
Value parseCell(std::string_view text, const ColumnInfo& column);

/// The least and the greatest value of an integer type.
std::pair<std::int64_t, std::uint64_t> rangeOfType(DataType type);

} // namespace milliard
