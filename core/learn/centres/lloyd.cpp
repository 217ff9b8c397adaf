#include "core/learn/centres/lloyd.h"

#include "core/learn/centres/seeding.h"
#include "core/learn/tiles/tile_kernels.h"

#include <cmath>

namespace milliard::learn {
namespace {

/// Moves each centre to the mean of its points, drops those that have none, and returns the inertia gained.
double moveCentres(Centres& centres, const TiledPoints& points, const Executor& executor, const Progress& progress) {
    const std::size_t dimensions = points.dimensions();
    const Points before{centres.coordinates, dimensions};
    // Each centre has its coordinates' sums and its weight, and the inertia comes last.
    const std::size_t pitch = dimensions + 1;
    const auto addTile = [&](const PointTile& tile, std::span<double> sums) {
        Strip<Label> nearest;
        Strip<float> squares;
        findNearest(tile, before, nearest, squares);
        double inertia = 0;
        for (std::size_t row = 0; row < tile.size; ++row) {
            const double weight = tile.weights[row];
            double* own = &sums[nearest[row] * pitch];
            for (const Strip<float>& strip : tile.coordinates) {
                *own++ += weight * strip[row];
            }
            *own += weight;
            inertia += weight * squares[row];
        }
        sums.back() += inertia;
    };
    const std::vector<double> sums = points.sum(before.size() * pitch + 1, executor, progress, addTile);

    std::vector<float> after;
    double gain = 0;
    for (std::size_t centre = 0; centre < before.size(); ++centre) {
        const double weight = sums[centre * pitch + dimensions];
        for (std::size_t axis = 0; weight > 0 && axis < dimensions; ++axis) {
            after.push_back(static_cast<float>(sums[centre * pitch + axis] / weight));
            const double shift = static_cast<double>(after.back()) - before[centre][axis];
            gain += weight * shift * shift;
        }
    }
    centres = {std::move(after), std::max(0.0, sums.back() - gain)};
    return gain;
}

} // namespace

Centres Lloyd::run(std::vector<float> start, Draws& draws, const Executor& executor, const Progress& progress) const {
    constexpr int mostSteps = 300;
    Centres centres{std::move(start)};
    for (int step = 0; step < mostSteps; ++step) {
        progress.report(1 - std::pow(0.9, step));
        if (centres.coordinates.size() < clusters * points.dimensions()) {
            seedCentres(centres.coordinates, clusters, points, draws, progress);
        }
        const std::size_t seeded = centres.coordinates.size();
        const double gain = moveCentres(centres, points, executor, progress);
        if (gain <= tolerance * centres.inertia && centres.coordinates.size() == seeded) {
            break;
        }
    }
    return centres;
}

} // namespace milliard::learn
