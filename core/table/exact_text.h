#pragma once

#include "core/table/schema.h"
#include "core/table/value.h"

namespace milliard {

/// As toText(), but a column's time is written as one. It loses nothing.
inline std::string exactText(const Value& value, const ColumnInfo& column) {
    const auto* ticks = std::get_if<std::int64_t>(&value);
    return ticks != nullptr && column.type == DataType::Time ? timeText(*ticks, column.timeUnit) : toText(value);
}

} // namespace milliard
