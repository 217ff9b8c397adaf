#pragma once

#include "core/binning/grid.h"

namespace milliard {

/// A histogram with so many bins that those of a zooming and panning view are sums of them.
struct FineHistogram {
    /// For a histogram's bars, on a column of this type: bins that reach well beyond them, and divide them exactly.
    static std::optional<Bins> binsAround(const Bins& bars, DataType type);

    /// The grid of whether x lies before `edge`, which gives a cumulative histogram its start.
    static Axis sidesAxis(const Expression& x, double edge);

    /// An answer for a sidesAxis().
    struct Sides {
        double edge;
        Grid grid;
    };

    /// Nothing unless the bars' edges, or both parting edges, are among these bins'.
    std::optional<Grid> summedInto(const Bins& bars) const;
    /// `known` may be null; it is needed only if rows lie beyond these bins.
    std::optional<Grid> sidesOf(double edge, const Sides* known) const;

    /// Its first layer counts rows, and its last is what the bars show.
    Grid bins;
};

} // namespace milliard
