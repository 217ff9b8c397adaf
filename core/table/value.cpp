#include "core/table/value.h"

#include "core/base/overloaded.h"

#include <fmt/core.h>

#include <chrono>

namespace milliard {
namespace {

/// Rounds down, so that the remainder is never negative.
std::pair<std::int64_t, std::int64_t> divide(std::int64_t number, std::int64_t by) {
    const std::int64_t remainder = number % by;
    return remainder < 0 ? std::pair(number / by - 1, remainder + by) : std::pair(number / by, remainder);
}

std::string dateText(std::int64_t day) {
    // std::chrono's years end at 32767, but the calendar repeats every 400.
    const auto [era, dayOfEra] = divide(day, 146'097);
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(dayOfEra))};
    return fmt::format("{:04}-{:02}-{:02}", era * 400 + static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

} // namespace

Value valueAt(const Chunk& chunk, std::size_t index) {
    if (chunk.isNull(index)) {
        return {};
    }
    if (chunk.type == DataType::Bool) {
        return chunk.values<std::uint8_t>()[index] != 0;
    }
    return visitType(chunk.type, [&]<class T>(T) -> Value {
        const T value = chunk.values<T>()[index];
        if constexpr (std::is_same_v<T, std::string_view>) {
            return std::string(value);
        } else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, std::uint64_t>) {
            return value;
        } else {
            return std::int64_t{value};
        }
    });
}

double toDouble(const Value& value) {
    return std::visit(Overloaded{[](Null) { return nullNumber; }, [](const std::string&) { return nullNumber; },
                                 [](auto number) { return static_cast<double>(number); }},
                      value);
}

std::string toText(const Value& value) {
    return std::visit(Overloaded{[](Null) { return std::string("null"); },
                                 [](const auto& plain) { return fmt::format("{}", plain); }},
                      value);
}

std::string timeText(std::int64_t ticks, TimeUnit unit) {
    if (unit == TimeUnit::Day) {
        return dateText(ticks);
    }
    const int decimals = 3 * (static_cast<int>(unit) - static_cast<int>(TimeUnit::Second));
    const auto [seconds, fraction] = divide(ticks, ticksPerSecond(unit));
    const auto [day, second] = divide(seconds, 86'400);
    const std::string text =
        fmt::format("{}T{:02}:{:02}:{:02}", dateText(day), second / 3600, second / 60 % 60, second % 60);
    return decimals == 0 ? text : fmt::format("{}.{:0{}}", text, fraction, decimals);
}

} // namespace milliard
