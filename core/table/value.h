#pragma once

#include "core/table/chunk.h"

#include <string>
#include <variant>

namespace milliard {

using Null = std::monostate;

/// One cell. A float stays a float so that it prints as it was written; a time is its int64.
using Value = std::variant<Null, bool, std::int64_t, std::uint64_t, float, double, std::string>;

Value valueAt(const Chunk& chunk, std::size_t index);

/// NaN for null and for text. Rounds integers beyond 2^53, so it is for drawing and not for comparing.
double toDouble(const Value& value);

/// The shortest text that reads back as the same value; "null" for null.
std::string toText(const Value& value);

/// ISO 8601 in UTC, with as many decimals as the unit has.
std::string timeText(std::int64_t ticks, TimeUnit unit);

} // namespace milliard
