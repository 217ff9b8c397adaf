#pragma once

#include "core/analysis/resources.h"
#include "core/expr/expression.h"

namespace milliard {

struct QuantilesRequest {
    Expression expression;
    /// Each from 0 to 1.
    std::vector<double> shares;
    bool wantsMad = false;
};

/// Of the values that are not null, and null without any.
struct Quantiles {
    /// Interpolated as by numpy's default. One that is a value of an integer column stays an integer.
    std::vector<Value> values;
    /// The median distance from the median, unscaled.
    double mad = nullNumber;
};

Quantiles findQuantiles(const QuantilesRequest& request, const ChosenRows& rows, const Resources& resources,
                        const Progress& progress);

/// Where a quantile lies among `count` sorted values: `fraction` of the way from one rank to the next.
struct QuantilePlace {
    QuantilePlace(double share, std::uint64_t count);

    double between(double low, double high) const;

    std::uint64_t lowRank;
    std::uint64_t highRank;
    double fraction;
};

/// Throws Error unless it is from 0 to 1.
double checkedShare(double share);

} // namespace milliard
