#pragma once

#include "core/learn/draws.h"
#include "core/learn/tiles/tiled_points.h"

namespace milliard::learn {

struct Centres {
    /// One after another.
    std::vector<float> coordinates;
    /// The weighted sum of the points' squared distances from their centres.
    double inertia = 0;
};

/// Lloyd's algorithm, from some centres or none. Those that are missing or fall empty are seeded.
struct Lloyd {
    const TiledPoints& points;
    std::size_t clusters = 1;
    /// It ends when a step gains no more than this share of the inertia.
    double tolerance = 0;

    Centres run(std::vector<float> start, Draws& draws, const Executor& executor, const Progress& progress) const;
};

} // namespace milliard::learn
