#pragma once

namespace milliard::demo {

/// std::lerp without its guarantees at the ends, which cost branches.
constexpr double blend(double from, double to, double fraction) {
    return from + fraction * (to - from);
}

constexpr double square(double value) {
    return value * value;
}

} // namespace milliard::demo
