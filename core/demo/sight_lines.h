#pragma once

#include "core/demo/dust.h"
#include "core/demo/population.h"
#include "core/demo/weighted_choice.h"
#include "core/scan/executor.h"

namespace milliard::demo {

/// A smooth density in space, integrated along a mesh of lines from the Sun. That lets a star's direction be drawn
/// first, within any cell of the sky, and its distance afterwards.
class SightLines {
public:
    /// Of catalogued stars, at a galactocentric position. Only ratios matter.
    using Density = double (*)(const Vector3& position);

    SightLines(Density density, const Dust& dust, const Executor& executor);

    std::vector<double> cellShares() const;
    Place place(CellChoice cell, Random& random) const;

private:
    /// The part of the sky between four neighbouring lines.
    struct Patch {
        std::uint32_t column;
        std::uint32_t row;
        /// The logarithms of the stars per steradian at the corners, relative to the brightest corner.
        std::array<float, 4> logBrightness;
    };

    /// A point in a patch, with both fractions from 0 to 1.
    struct Spot {
        const Patch& patch;
        double across;
        double up;
    };

    static double longitude(const Spot& spot);
    double sineOfLatitude(const Spot& spot) const;
    /// The chance that a star proposed here is kept.
    static double acceptance(const Spot& spot, double dustDepth);
    double drawDistance(const Spot& spot, Random& random) const;

    const Dust& m_dust;
    std::vector<double> m_rowSines;
    /// For each line, a run of quantiles of the distance.
    std::vector<float> m_distances;
    /// Cell by cell.
    std::vector<Patch> m_patches;
    std::vector<double> m_patchWeights;
    WeightedChoice m_anyPatch;
    std::vector<WeightedChoice> m_patchInCell;
};

} // namespace milliard::demo
