#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace milliard {

/// These change ASCII letters only.
std::string lowered(std::string_view text);
std::string uppered(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);

/// Nothing unless all of `text`, but for padding and a plus sign, is a number of that type.
template <class Number>
std::optional<Number> numberIn(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Cuts off and returns what comes before the first `separator`, or else everything.
std::string_view takeUntil(std::string_view& text, char separator);

/// Short enough to quote in a message.
std::string shortened(std::string_view text);

/// 1234567 as "1,234,567".
std::string withCommas(std::int64_t number);

} // namespace milliard
