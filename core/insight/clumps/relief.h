#pragma once

#include "core/analysis/maps/contours.h"

#include <optional>

namespace milliard::clumps {

/// The cells around a summit in the order in which a sinking level joins them to it, until it meets the grid's edge.
struct Flood {
    std::vector<int> cells;
    /// At which each is joined.
    std::vector<double> levels;
    /// The numbers of cells at which the level is about to sink. Only there are they all that a contour encloses.
    std::vector<std::size_t> stops;
    /// The number of cells that are joined before any significant neighbour.
    std::size_t own = 0;
    bool hasNeighbour = false;
};

/// Smoothed counts, and what Poisson noise can do to them. A cell is known by its place among the values.
class Relief {
public:
    /// By a Gaussian of these deviations, in cells.
    Relief(const Heights& counts, Point smoothing);

    Point pointOf(int cell) const;
    /// Within `reach` of a point, or the nearest to that.
    int highestNear(Point point, Point reach) const;
    /// The first summit on the way up from a cell that is more than noise.
    std::optional<int> climbFrom(int cell) const;
    Flood floodFrom(int summit) const;
    /// The outer contour of a flood's first cells, as many as one of its stops.
    std::vector<Point> shoreOf(const Flood& flood, std::size_t stop) const;

private:
    bool isClearlyAbove(double high, double low) const;
    /// Calls `visit` with the highest cell next to those before, until it returns false or the edge is met.
    template <class Visit>
    void spreadFrom(int start, Visit visit) const;

    Heights m_heights;
    /// A height is as noisy as the mean of so many cells.
    double m_cellsAveraged = 1;
};

} // namespace milliard::clumps
