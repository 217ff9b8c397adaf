#include "core/sky/sexagesimal.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fmt/format.h>
#include <initializer_list>

namespace milliard {
namespace {

bool skipOneOf(std::string_view& text, std::initializer_list<std::string_view> marks) {
    const auto* found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.starts_with(mark); });
    text.remove_prefix(found != marks.end() ? found->size() : 0);
    return found != marks.end();
}

void skipBlanks(std::string_view& text) {
    while (skipOneOf(text, {" ", "\t", "\u00a0"})) {
    }
}

bool skipUnit(std::string_view& text, int field) {
    return field == 0   ? skipOneOf(text, {"h", "H", "d", "D", "°", "º"})
           : field == 1 ? skipOneOf(text, {"m", "M", "'", "′", "’"})
                        : skipOneOf(text, {"s", "S", "\"", "''", "″", "”"});
}

/// The angle is rounded as a whole, so that 59.99 seconds carry into the minutes.
std::string fieldsText(double angle, int decimals, std::optional<int> turn) {
    const auto perSecond = std::llround(std::pow(10, decimals));
    const auto ticks = std::llround(angle * 3600 * static_cast<double>(perSecond));
    const auto seconds = ticks / perSecond;
    const auto whole = turn ? seconds / 3600 % *turn : seconds / 3600;
    const std::string text = fmt::format("{:02}:{:02}:{:02}", whole, seconds / 60 % 60, seconds % 60);
    return decimals == 0 ? text : fmt::format("{}.{:0{}}", text, ticks % perSecond, decimals);
}

} // namespace

std::string degreesText(double degrees, int decimals) {
    return (degrees < 0 ? "-" : "+") + fieldsText(std::abs(degrees), decimals, {});
}

std::string hoursText(double degrees, int decimals) {
    return fieldsText((degrees - 360 * std::floor(degrees / 360)) / 15, decimals, 24);
}

std::optional<double> parseSexagesimal(std::string_view text) {
    skipBlanks(text);
    // The sign is read apart from the degrees, which may be zero.
    const bool isNegative = skipOneOf(text, {"-", "−", "–"});
    if (!isNegative) {
        skipOneOf(text, {"+"});
    }
    skipBlanks(text);
    double seconds = 0;
    double secondsPerUnit = 3600;
    for (int field = 0; field < 3; ++field, secondsPerUnit /= 60) {
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
        double value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
        // Rounding makes catalogues write 60.0.
        if (error != std::errc() || end != digits.end() || (field > 0 && value > 60)) {
            return std::nullopt;
        }
        seconds += value * secondsPerUnit;
        text.remove_prefix(digits.size());
        const bool promisesMore = !skipUnit(text, field) && skipOneOf(text, {":"});
        skipBlanks(text);
        if (text.empty() && !promisesMore) {
            return (isNegative ? -seconds : seconds) / 3600;
        }
        if (digits.find('.') != std::string_view::npos) {
            return std::nullopt;
        }
    }
    return std::nullopt;
}

} // namespace milliard
