#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace milliard {

/// The type of one value. In memory a Bool is a byte holding 0 or 1, a String a std::string_view of UTF-8, and a
/// Time an int64 that counts its column's TimeUnit from 1970.
enum class DataType : std::uint8_t {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float32,
    Float64,
    String,
    Time
};

enum class TimeUnit : std::uint8_t { Day, Second, Millisecond, Microsecond, Nanosecond };

constexpr bool isInteger(DataType type) {
    return type >= DataType::Int8 && type <= DataType::UInt64;
}

constexpr bool isFloat(DataType type) {
    return type == DataType::Float32 || type == DataType::Float64;
}

/// Calls `function(T{})` with the C++ type that holds values of `type`.
template <class Function>
constexpr decltype(auto) visitType(DataType type, Function&& function) {
    switch (type) {
    case DataType::Int8:
        return function(std::int8_t{});
    case DataType::Int16:
        return function(std::int16_t{});
    case DataType::Int32:
        return function(std::int32_t{});
    case DataType::Int64:
    case DataType::Time:
        return function(std::int64_t{});
    case DataType::Bool:
    case DataType::UInt8:
        return function(std::uint8_t{});
    case DataType::UInt16:
        return function(std::uint16_t{});
    case DataType::UInt32:
        return function(std::uint32_t{});
    case DataType::UInt64:
        return function(std::uint64_t{});
    case DataType::Float32:
        return function(float{});
    case DataType::Float64:
        return function(double{});
    case DataType::String:
        break;
    }
    return function(std::string_view{});
}

constexpr std::size_t byteSize(DataType type) {
    return visitType(type, [](auto value) { return sizeof value; });
}

/// The plainest type whose values are held as T.
template <class T>
constexpr DataType dataTypeOf() {
    auto type = DataType::Int8;
    while (!visitType(type, []<class Held>(Held) { return std::is_same_v<Held, T>; })) {
        type = static_cast<DataType>(static_cast<int>(type) + 1);
    }
    return type;
}

/// As the command line spells it: "bool", "int8", "float64", "string", "time".
std::string_view typeName(DataType type);
std::optional<DataType> typeNamed(std::string_view name);

/// Of any unit but Day.
constexpr std::int64_t ticksPerSecond(TimeUnit unit) {
    std::int64_t ticks = 1;
    for (int step = static_cast<int>(TimeUnit::Second); step < static_cast<int>(unit); ++step) {
        ticks *= 1000;
    }
    return ticks;
}

constexpr std::int64_t ticksPerDay(TimeUnit unit) {
    return unit == TimeUnit::Day ? 1 : 86'400 * ticksPerSecond(unit);
}

} // namespace milliard
