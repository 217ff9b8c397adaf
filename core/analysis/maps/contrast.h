#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace milliard {

/// How one count stands out from another.
enum class Contrast : std::uint8_t { Difference, Ratio, Significance };

inline constexpr std::array<std::string_view, 3> contrastNames{"difference", "ratio", "significance"};

/// Of `count` against `scale * background`. NaN where it has no meaning.
double contrastOf(Contrast contrast, double count, double background, double scale);

} // namespace milliard
