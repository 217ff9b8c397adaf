#pragma once

#include "core/insight/clumps/counts.h"
#include "core/scan/progress.h"

namespace milliard::clumps {

struct Peak {
    Point centre;
    /// Of its core: the box in which it stands out most.
    Point width;
    /// In standard deviations.
    double significance = 0;
    /// In the core, and as many as its surroundings would put there.
    double rows = 0;
    double background = 0;
};

/// How many of its widths a core's surroundings reach from its centre. They must lie on the grid.
inline constexpr double surroundingsReach = 2.5;

/// The peaks within a box that noise does not explain, the most significant first. Cores have the shape of `widest`,
/// and any size up to that.
std::vector<Peak> findPeaks(const Counts& counts, const Box& within, Point widest, const Progress& progress = {});

} // namespace milliard::clumps
