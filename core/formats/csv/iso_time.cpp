#include "core/formats/csv/iso_time.h"

#include <algorithm>
#include <chrono>

namespace milliard::csv {
namespace {

constexpr std::int64_t secondsPerDay = 86'400;
constexpr std::int64_t billion = 1'000'000'000;

/// Whether `text` is like the start of `pattern`, in which 0 stands for any digit, T for a blank too, and - for a
/// slash.
bool follows(std::string_view text, std::string_view pattern) {
    return std::ranges::equal(text, pattern.substr(0, text.size()), [](char letter, char wanted) {
        return wanted == '0' ? letter >= '0' && letter <= '9'
                             : letter == wanted || (wanted == 'T' && letter == ' ') || (wanted == '-' && letter == '/');
    });
}

/// Digits beyond the end of `text` count as zeros.
int digitsAt(std::string_view text, std::size_t first, std::size_t count) {
    int number = 0;
    for (std::size_t index = first; index < first + count; ++index) {
        number = number * 10 + (index < text.size() ? text[index] - '0' : 0);
    }
    return number;
}

} // namespace

bool IsoTime::fitsNanoseconds() const {
    return std::abs(seconds) < std::numeric_limits<std::int64_t>::max() / billion;
}

std::int64_t IsoTime::ticks(TimeUnit tick) const {
    if (tick == TimeUnit::Day) {
        return seconds / secondsPerDay;
    }
    std::int64_t perSecond = 1;
    for (int step = static_cast<int>(TimeUnit::Second); step < static_cast<int>(tick); ++step) {
        perSecond *= 1000;
    }
    return seconds * perSecond + nanoseconds / (billion / perSecond);
}

std::optional<IsoTime> parseIsoTime(std::string_view text) {
    constexpr std::size_t dateEnd = 10;
    constexpr std::size_t clockEnd = 19;
    text.remove_suffix(text.ends_with('Z') ? 1 : 0);
    const bool endsAfterAPart = text.size() == dateEnd || text.size() == clockEnd || text.size() > clockEnd + 1;
    if (!endsAfterAPart || !follows(text, "0000-00-00T00:00:00.000000000")) {
        return std::nullopt;
    }
    const auto date = std::chrono::year(digitsAt(text, 0, 4)) / digitsAt(text, 5, 2) / digitsAt(text, 8, 2);
    const std::int64_t hour = digitsAt(text, 11, 2);
    const std::int64_t minute = digitsAt(text, 14, 2);
    const std::int64_t second = digitsAt(text, 17, 2);
    if (!date.ok() || hour > 23 || minute > 59 || second > 59) {
        return std::nullopt;
    }
    const std::int64_t day = std::chrono::sys_days(date).time_since_epoch().count();
    IsoTime time{day * secondsPerDay + hour * 3600 + minute * 60 + second, digitsAt(text, clockEnd + 1, 9)};
    if (text.size() > dateEnd) {
        // Each unit after Second holds three more decimals.
        time.unit =
            static_cast<TimeUnit>(static_cast<std::size_t>(TimeUnit::Second) + (text.size() - clockEnd + 1) / 3);
    }
    return time;
}

} // namespace milliard::csv
