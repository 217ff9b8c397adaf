#pragma once

#include "core/insight/clumps/peaks.h"
#include "core/insight/clumps/terrain.h"

// What scripts, Python and the window ask. All of it blocks, and throws Error and Cancelled.
namespace milliard::clumps {

/// The most significant first. Their centres are places; on the sky, their widths are in degrees.
std::vector<Peak> findClumps(Engine& engine, const Scene& scene, const Progress& progress);

struct Click {
    Point place;
    /// The size of a pixel, which tells how well the hand could aim; without it, as in a view of the usual size.
    std::optional<Point> pixel;
    /// Of the clump there, if that has been found already.
    std::optional<Peak> peak;
};

/// The polygons of one clump. Level 0 best parts its rows from the field's, and each higher one takes in more.
struct Catch {
    std::vector<Region> regions;
    int lowest = 0;
    /// The last level before it meets a neighbour, if it does.
    std::optional<int> saddle;

    int highest() const { return lowest + static_cast<int>(regions.size()) - 1; }
    /// Or the nearest level that there is.
    const Region& at(int level) const { return regions[std::clamp(level, lowest, highest()) - lowest]; }
};

Catch catchClump(Engine& engine, const Scene& scene, const Click& click, const Progress& progress);

} // namespace milliard::clumps
