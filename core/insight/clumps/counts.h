#pragma once

#include "core/analysis/maps/contours.h"

namespace milliard::clumps {

/// Rows in the even cells of a plane.
struct Counts {
    Heights cells;
    /// The middle of the first cell, and the size of each.
    Point origin;
    Point step{1, 1};

    /// Between the plane and the cells, whose middles are at whole numbers.
    Point placeOf(Point cell) const { return {origin.x + cell.x * step.x, origin.y + cell.y * step.y}; }
    Point cellOf(Point place) const { return inCells({place.x - origin.x, place.y - origin.y}); }
    Point inCells(Point size) const { return {size.x / step.x, size.y / step.y}; }
    Point inPlane(Point size) const { return {size.x * step.x, size.y * step.y}; }
};

} // namespace milliard::clumps
