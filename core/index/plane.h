#pragma once

#include "core/binning/grid.h"
#include "core/expr/step.h"
#include "core/table/table.h"

#include <array>

namespace milliard {

/// What a density view counts, wherever it looks: two coordinates of the rows that pass a filter.
struct Plane {
    /// The axes' bins are LatticeBins. Throws Error.
    Plane(std::shared_ptr<const Table> table, const Axis& x, const Axis& y, std::optional<Expression> where);

    std::shared_ptr<const Table> table;
    std::array<StepPtr, 2> coordinates;
    std::array<Quantum, 2> quanta;
    std::optional<Expression> where;
    /// Null without a filter.
    StepPtr condition;

    /// The same in every run that would count the same.
    Digest key;
    /// How many levels coarser than y's the bins of x were. It is no part of the key.
    int skew = 0;
    /// For people: "l, b".
    std::string title;
};

/// How many rows a plane has, and how many of them lack a coordinate.
struct Totals {
    std::int64_t rows = 0;
    std::int64_t null = 0;

    static Totals of(const Grid& grid) { return {grid.inside + grid.outside + grid.null, grid.null}; }

    /// Completes a grid that knows only of the rows inside it. An estimate may have more of those than there are.
    void accountIn(Grid& grid) const {
        grid.null = null;
        grid.inside = std::min(grid.inside, rows - null);
        grid.outside = rows - null - grid.inside;
    }
};

} // namespace milliard
