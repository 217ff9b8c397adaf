#pragma once

#include "core/table/value.h"

#include <map>

// Names and values as ClickHouse reads them.
namespace milliard::clickhouse {

/// Since 21.1, a cast of NaN or an infinity to an integer ends the query, even in a row that would not count.
enum class NanAsInteger : bool { IsArbitrary, IsError };

std::string identifier(std::string_view name);
std::string textLiteral(std::string_view text);
/// A Float64 of just that value.
std::string realLiteral(double value);

/// The server knows a literal or a call by its text, and would take a column of that name for it. It also has some
/// columns of its own.
bool passesForExpression(std::string_view name);

/// What to select, to get a column in one of our types.
struct Spelling {
    std::string text;
    bool isNullable = false;
};
using Spellings = std::map<std::string, Spelling, std::less<>>;

/// The name of the type that holds ours; a bool is a UInt8, and a time an Int64.
std::string_view storedTypeOf(DataType type);
std::optional<DataType> typeStoredAs(std::string_view name);

/// T of `wrapper(T)`; else the type as it is.
std::string_view unwrapped(std::string_view type, std::string_view wrapper);

/// From 0 to 9, if the type is a DateTime64.
std::optional<int> digitsOfSeconds(std::string_view type);

} // namespace milliard::clickhouse
