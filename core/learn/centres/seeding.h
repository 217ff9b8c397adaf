#pragma once

#include "core/learn/draws.h"
#include "core/learn/tiles/tiled_points.h"

namespace milliard::learn {

/// Adds points to the `centres` by greedy k-means++, until there are `wanted` or every point lies on one.
void seedCentres(std::vector<float>& centres, std::size_t wanted, const TiledPoints& points, Draws& draws,
                 const Progress& progress);

} // namespace milliard::learn
