#pragma once

#include "core/learn/tiles/tiled_points.h"

namespace milliard::learn {

/// The nearest centre of each point, or the first of several, and the square of its distance.
void findNearest(const PointTile& tile, Points centres, Strip<Label>& nearest, Strip<float>& squares);

/// Lowers each of the squared distances to that from `centre`, and returns their weighted sum.
float approach(const PointTile& tile, const float* centre, Strip<float>& squares);

/// The first of the `others` whose squared distance from some point is below that point's reach, or else their number.
/// It leaves the squared distances from that one in `squares`.
std::size_t findWithinReach(const PointTile& tile, Points others, const Strip<float>& reaches, Strip<float>& squares);

/// One of a mixture. Its weighted density is exp(logPeak − |whitening · (x − mean)|² / 2).
struct Gaussian {
    std::vector<double> mean;
    /// A lower triangle, row by row.
    std::vector<double> whitening;
    double logPeak = 0;
};

/// Gives each Gaussian's share of each point, and returns the weighted sum of the points' log-likelihoods.
double shareOut(const PointTile& tile, std::span<const Gaussian> gaussians, std::span<Strip<double>> shares);

/// Of the offsets from a mean, with a 1 put before them: the lower triangle of their products, row by row.
constexpr std::size_t momentCount(std::size_t dimensions) {
    return (dimensions + 1) * (dimensions + 2) / 2;
}

/// Adds the moments about the Gaussian's mean of its shares of the points.
void addMoments(const PointTile& tile, const Gaussian& gaussian, const Strip<double>& shares, double* moments);

} // namespace milliard::learn
