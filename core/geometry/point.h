#pragma once

#include <algorithm>
#include <compare>

namespace milliard {

struct Point {
    double x = 0;
    double y = 0;

    auto operator<=>(const Point&) const = default;
};

struct Interval {
    double low = 0;
    double high = 0;

    static Interval between(double a, double b) { return {std::min(a, b), std::max(a, b)}; }

    double size() const { return high - low; }
    double centre() const { return low / 2 + high / 2; }
    bool contains(double value) const { return value >= low && value <= high; }
    /// The point `fraction` of the way from low to high, and its inverse.
    double at(double fraction) const { return low + fraction * size(); }
    double fractionOf(double value) const { return (value - low) / size(); }

    Interval shifted(double by) const { return {low + by, high + by}; }
    Interval scaled(double factor, double about) const {
        return {about + (low - about) * factor, about + (high - about) * factor};
    }
    Interval including(double value) const { return {std::min(low, value), std::max(high, value)}; }

    Interval clippedTo(Interval other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
    bool isEmpty() const { return low > high; }

    bool operator==(const Interval&) const = default;
};

struct Box {
    Interval x;
    Interval y;

    bool contains(Point point) const { return x.contains(point.x) && y.contains(point.y); }
    bool operator==(const Box&) const = default;
};

} // namespace milliard
