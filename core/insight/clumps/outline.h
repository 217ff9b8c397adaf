#pragma once

#include "core/geometry/point.h"

#include <span>
#include <vector>

namespace milliard::clumps {

double areaWithin(std::span<const Point> outline);

/// With few enough vertices for each to get a handle, unless that would spoil its shape.
std::vector<Point> simplified(std::vector<Point> outline);

} // namespace milliard::clumps
