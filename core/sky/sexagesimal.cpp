#include "core/sky/sexagesimal.h"

#include <algorithm>
#include <charconv>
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

} // namespace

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
