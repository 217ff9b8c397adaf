#include "core/formats/time_text.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace milliard {
namespace {

constexpr std::int64_t secondsPerDay = ticksPerDay(TimeUnit::Second);
constexpr std::int64_t billion = ticksPerSecond(TimeUnit::Nanosecond);

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// -1 unless there are 1 to 9.
int valueOf(std::string_view digits) {
    return digits.size() <= 9 ? numberIn<int>(digits).value_or(-1) : -1;
}

int monthNamed(std::string_view word) {
    constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                     "may",       "june",     "july",     "august",
                                                     "september", "october",  "november", "december"};
    const auto* found = std::ranges::find_if(names, [&](std::string_view name) {
        return word.size() >= 3 && equalIgnoringCase(name.substr(0, word.size()), word);
    });
    return found == names.end() ? -1 : static_cast<int>(found - names.begin()) + 1;
}

class TimeParser {
public:
    explicit TimeParser(std::string_view text) : m_rest(text) {}

    std::optional<WrittenTime> parse(DateOrder order) {
        const bool isTime = readDate(order) && (m_rest.empty() || (readClock() && readZone() && m_rest.empty()));
        return isTime ? std::optional(m_time) : std::nullopt;
    }

private:
    template <class Test>
    std::string_view takeWhile(Test test) {
        const std::string_view taken(m_rest.begin(), std::ranges::find_if_not(m_rest, test));
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    bool skip(std::string_view word) {
        const bool isThere = equalIgnoringCase(m_rest.substr(0, word.size()), word);
        m_rest.remove_prefix(isThere ? word.size() : 0);
        return isThere;
    }

    int twoDigits() {
        const bool areThere = m_rest.size() >= 2 && isDigit(m_rest[0]) && isDigit(m_rest[1]);
        const int value = areThere ? valueOf(m_rest.substr(0, 2)) : -1;
        m_rest.remove_prefix(areThere ? 2 : 0);
        return value;
    }

    bool readDate(DateOrder order) {
        std::array<std::string_view, 3> parts;
        std::array<std::string_view, 2> gaps;
        for (std::size_t index = 0; index < parts.size(); ++index) {
            parts[index] = !m_rest.empty() && isDigit(m_rest[0]) ? takeWhile(isDigit) : takeWhile(isLetter);
            if (index < gaps.size()) {
                gaps[index] =
                    takeWhile([](char c) { return c == '-' || c == '/' || c == '.' || c == ' ' || c == ','; });
            }
        }
        const bool startsWithYear = parts[0].size() == 4 && valueOf(parts[0]) >= 0;
        const std::string_view year = parts[startsWithYear ? 0 : 2];
        std::string_view month = parts[1];
        std::string_view day = parts[startsWithYear ? 2 : 0];
        const bool isNumeric = valueOf(month) >= 0 && valueOf(day) >= 0;
        if (isNumeric && (gaps[0] != gaps[1] || (gaps[0] != "-" && gaps[0] != "/" && gaps[0] != "."))) {
            return false;
        }
        if (isNumeric && !startsWithYear && order == DateOrder::Unknown && gaps[0] != ".") {
            return false;
        }
        if (!startsWithYear && (isNumeric ? order == DateOrder::MonthFirst : valueOf(day) < 0)) {
            std::swap(month, day);
        }
        const int monthNumber = isNumeric ? valueOf(month) : monthNamed(month);
        if (year.size() != 4 || day.size() > 2 || monthNumber > 12 ||
            std::min({valueOf(year), monthNumber, valueOf(day)}) < 0) {
            return false;
        }
        const auto date = std::chrono::year(valueOf(year)) / monthNumber / valueOf(day);
        m_time.seconds = date.ok() ? std::chrono::sys_days(date).time_since_epoch().count() * secondsPerDay : 0;
        return date.ok();
    }

    bool readClock() {
        if (!skip("T") && !skip(", ") && !skip(" ")) {
            return false;
        }
        std::int64_t hour = valueOf(takeWhile(isDigit));
        const std::int64_t minute = skip(":") ? twoDigits() : -1;
        const std::int64_t second = skip(":") ? twoDigits() : 0;
        m_time.unit = TimeUnit::Second;
        if (skip(".")) {
            const std::string_view decimals = takeWhile(isDigit);
            m_time.nanoseconds = valueOf(decimals);
            for (std::size_t place = decimals.size(); place < 9; ++place) {
                m_time.nanoseconds *= 10;
            }
            // Each unit after Second holds three more decimals.
            m_time.unit = static_cast<TimeUnit>(1 + (std::min<std::size_t>(decimals.size(), 9) + 2) / 3);
        }
        skip(" ");
        if (const bool isAfternoon = skip("PM"); isAfternoon || skip("AM")) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (isAfternoon ? 12 : 0);
        }
        m_time.seconds += hour * 3600 + minute * 60 + second;
        return std::min({hour, minute, second, m_time.nanoseconds}) >= 0 && hour < 24 && std::max(minute, second) < 60;
    }

    bool readZone() {
        const bool isEast = skip("+");
        if (!isEast && !skip("-")) {
            return m_rest.empty() || skip("Z") || skip("UTC") || skip("GMT");
        }
        const std::int64_t hours = twoDigits();
        const std::int64_t minutes = skip(":") || !m_rest.empty() ? twoDigits() : 0;
        m_time.seconds += (isEast ? -1 : 1) * (hours * 3600 + minutes * 60);
        return hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60;
    }

    std::string_view m_rest;
    WrittenTime m_time;
};

} // namespace

bool WrittenTime::fitsNanoseconds() const {
    return std::abs(seconds) < std::numeric_limits<std::int64_t>::max() / billion;
}

std::optional<std::int64_t> WrittenTime::ticks(TimeUnit tick) const {
    if (tick < unit || (tick == TimeUnit::Nanosecond && !fitsNanoseconds())) {
        return std::nullopt;
    }
    if (tick == TimeUnit::Day) {
        return seconds / secondsPerDay;
    }
    return seconds * ticksPerSecond(tick) + nanoseconds / (billion / ticksPerSecond(tick));
}

std::optional<WrittenTime> parseTime(std::string_view text, DateOrder order) {
    constexpr std::size_t shortest = 8;
    return text.size() < shortest ? std::nullopt : TimeParser(text).parse(order);
}

} // namespace milliard
