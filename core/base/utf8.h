#pragma once

#include <algorithm>
#include <string_view>

namespace milliard {

inline bool startsCharacter(char byte) {
    return (byte & 0xC0) != 0x80;
}

/// It counts code points, and does not check that the text is valid.
inline std::size_t characterCount(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

} // namespace milliard
