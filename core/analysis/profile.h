#pragma once

#include "core/binning/bins.h"
#include "core/expr/expression.h"

namespace milliard {

/// Learns enough about an expression, from a scattered sample, to lay out an axis for it.
struct ProfileRequest {
    Expression expression;
};

/// Of the finite values in the sample.
struct Profile {
    /// How many rows of the table would have such a value.
    std::int64_t values = 0;
    Interval extremes;
    /// From the 0.1 to the 99.9 percentile.
    Interval bulk;
    Quantum quantum;

    /// `sample` holds finite values, and came from `share` of the table's rows.
    static Profile of(std::vector<double> sample, DataType type, double share);

    bool varies() const { return extremes.size() > 0; }

    /// The bulk with padding, or the extremes where they are barely wider.
    Interval firstRange() const;
};

/// A little wider, and never empty.
Interval padded(Interval range);

} // namespace milliard
