#include "core/base/text.h"

#include "core/base/utf8.h"

#include <fmt/format.h>

#include <algorithm>

namespace milliard {
namespace {

char lowerLetter(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

} // namespace

std::string lowered(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lowerLetter);
    return result;
}

std::string uppered(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
    return result;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lowerLetter, lowerLetter);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view takeUntil(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::string shortened(std::string_view text) {
    std::size_t end = 60;
    if (text.size() <= end) {
        return std::string(text);
    }
    while (end > 0 && !startsCharacter(text[end])) {
        --end;
    }
    return std::string(text.substr(0, end)) + "…";
}

std::string withCommas(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(number < 0 ? 0 - bits : bits));
}

} // namespace milliard
