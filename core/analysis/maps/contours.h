#pragma once

#include "core/geometry/point.h"

#include <span>
#include <vector>

namespace milliard {

/// Values on a square grid, with x slowest. Value (i, j) lies at (i, j).
struct Heights {
    int columns = 0;
    int rows = 0;
    std::vector<double> values;

    /// By a Gaussian of `sigma` steps. Near an edge it averages what there is.
    Heights smoothed(double sigma) const;

    /// The height above which `share` of the sum lies.
    double levelEnclosing(double share) const;

    /// A line that closes ends at its start.
    std::vector<std::vector<Point>> contoursAt(double level) const;
};

} // namespace milliard
