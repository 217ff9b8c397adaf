#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace milliard {

/// Changes ASCII letters only.
std::string lowered(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);

/// 1234567 as "1,234,567".
std::string withCommas(std::int64_t number);

} // namespace milliard
