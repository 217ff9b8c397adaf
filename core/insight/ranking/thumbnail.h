#pragma once

#include "core/geometry/point.h"

#include <span>
#include <vector>

namespace milliard::ranking {

/// Counts of a sample in a square of bins, a line of x after another from the lowest y up.
struct Thumbnail {
    Thumbnail() = default;
    Thumbnail(Box range, int side) : range(range), side(side), counts(static_cast<std::size_t>(side) * side) {}

    void add(std::span<const double> x, std::span<const double> y);

    Box range;
    int side = 0;
    std::vector<int> counts;
};

/// A side at which so many rows still show a shape.
int thumbnailSide(std::size_t rows);
/// All but the share `tail` of rising values at either end. It is empty if there are none.
Interval bulkOf(std::span<const double> sorted, double tail);
/// What either holds, with a margin. It is never empty.
Interval framing(Interval one, Interval other);

} // namespace milliard::ranking
