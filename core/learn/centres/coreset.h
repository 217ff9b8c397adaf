#pragma once

#include "core/learn/tiles/tiled_points.h"

namespace milliard::learn {

/// About as many weighted points as it takes to place so many clusters, or all if there are no more. Far points are
/// likelier to be drawn, and weigh less, so that a few outliers cannot be missed (Bachem's lightweight coreset).
TiledPoints coresetOf(Points points, std::size_t clusters, std::uint64_t seed);

} // namespace milliard::learn
