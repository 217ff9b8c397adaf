#include "core/learn/centres/coreset.h"

#include "core/learn/draws.h"

#include <algorithm>
#include <numeric>

namespace milliard::learn {

TiledPoints coresetOf(Points points, std::size_t clusters, std::uint64_t seed) {
    const std::size_t rows = points.size();
    const std::size_t wanted = std::max<std::size_t>(20'000, 200 * clusters);
    if (rows <= wanted) {
        return TiledPoints(points);
    }
    const auto squareOf = [&](std::size_t row) {
        return std::inner_product(points[row], points[row + 1], points[row], 0.0);
    };
    double squares = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        squares += squareOf(row);
    }
    const double half = static_cast<double>(wanted) / 2;
    const double leastChance = half / static_cast<double>(rows);
    const double chancePerSquare = squares > 0 ? half / squares : 0;

    TiledPoints coreset(points.dimensions);
    Draws draws(seed, 0);
    for (std::size_t row = 0; row < rows; ++row) {
        const double chance = std::min(1.0, leastChance + chancePerSquare * squareOf(row));
        if (draws.share() < chance) {
            coreset.add(points[row], static_cast<float>(1 / chance));
        }
    }
    return coreset;
}

} // namespace milliard::learn
