#pragma once

#include "core/geometry/point.h"

#include <span>
#include <vector>

namespace milliard {

/// The points with `heights.low <= y < heights.high` that lie at or right of one line, and left of another.
struct Trapezoid {
    struct Side {
        Point from;
        /// In x for each unit of y.
        double slope = 0;

        double at(double y) const { return from.x + slope * (y - from.y); }
    };

    Interval heights;
    Side left;
    Side right;
};

/// Pieces that together hold the points about which the outline winds. It takes the square of the vertices.
std::vector<Trapezoid> trapezoidsOf(std::span<const Point> outline);

} // namespace milliard
