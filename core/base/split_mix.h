#pragma once

#include <cstdint>

/// SplitMix64, whose nth number is mixed(start + n * step). So it can begin anywhere, on any thread.
namespace milliard::split_mix {

inline constexpr std::uint64_t step = 0x9e37'79b9'7f4a'7c15;

constexpr std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
    return bits ^ bits >> 31;
}

/// The number at `place`, counted from 0.
constexpr std::uint64_t at(std::uint64_t place, std::uint64_t start = 0) {
    return mixed(start + (place + 1) * step);
}

} // namespace milliard::split_mix
