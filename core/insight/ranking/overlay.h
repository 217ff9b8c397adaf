#pragma once

#include "core/insight/ranking/special.h"

namespace milliard::ranking {

/// A column's two histograms in the same even bars, each from 0 to 1.
struct Overlay {
    /// Nothing unless they are of numbers.
    std::optional<Interval> range;
    std::vector<double> selected;
    std::vector<double> rest;
};

Overlay overlayOf(const SpecialColumn& column);

/// Where the share of some rows' numbers is reached, if they lie evenly in each bin; and that bin, which may have no
/// end. They must have values.
std::pair<double, Interval> quantileOf(const SpecialColumn& column, const Spread& spread, double share);

} // namespace milliard::ranking
