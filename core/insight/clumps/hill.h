#pragma once

#include "core/insight/clumps/counts.h"
#include "core/insight/clumps/relief.h"

namespace milliard::clumps {

/// A clump as if it were a Gaussian.
struct Shape {
    Point centre;
    Point spread;
    double correlation = 0;
    /// So many rows without a background would show it as clearly.
    double worth = 0;
};

/// The outlines of one clump, each around the one before.
struct Ladder {
    std::vector<std::vector<Point>> outlines;
    /// The one that best parts its rows from the field's.
    std::size_t best = 0;
    /// The last before it meets a neighbour, if it does.
    std::optional<std::size_t> saddle;
};

/// One clump on a grid around it, smoothed as suits a guess at its shape.
class Hill {
public:
    /// How many of its spreads the grid should reach from the centre.
    static constexpr double gridReach = 16;

    /// Its summit lies within a spread of the guess, or else at the end of a climb from there.
    enum class Summit : bool { Near, Uphill };
    Hill(Counts counts, const Shape& guess, Summit summit);

    bool exists() const { return m_flood.own > 0; }
    // These are for one that exists.
    /// It is only an even field that ends somewhere.
    bool isPlateau() const;
    /// Nothing if the rows tell no more than the guess did.
    std::optional<Shape> measured() const;
    Ladder ladder() const;

private:
    struct Field {
        /// Rows in a cell.
        double density = 0;
        /// Of the cells within which the clump has died away.
        double area = 0;
        /// For each cell along x and y.
        Point slope;
    };

    Field fieldAround() const;
    double fieldIn(int cell) const;
    /// Of its own cells.
    std::size_t cellsAbove(double level) const;
    std::size_t bestStop() const;

    Counts m_counts;
    /// These two are in cells.
    Shape m_guess;
    Point m_smoothing;
    Relief m_relief;
    Flood m_flood;
    Field m_field;
};

} // namespace milliard::clumps
