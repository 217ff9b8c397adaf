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

    /// As in Distribution.
    std::vector<double> cellShares() const;
    void place(Stars stars, CellChoice cell) const;

private:
    /// A patch is the part of the sky between four neighbouring lines. It has the number of its lower left one.
    struct Line {
        /// Stars per steradian, before dust hides some.
        float brightness;
        float smoothDustDepth;
        /// The most stars per steradian that can be seen anywhere in the patch.
        float ceiling;
    };

    /// A point in a patch, with both fractions between 0 and 1.
    struct Spot {
        std::uint32_t patch;
        double across;
        double up;
    };

    /// A star and the spot where it may come to lie.
    struct Proposal {
        Star* star;
        Spot spot;
    };

    void weighPatches();
    void settle(std::span<Proposal> pending, CellChoice cell) const;
    void drawDistances(std::span<const Proposal> settled) const;

    static double longitude(const Spot& spot);
    double sineOfLatitude(const Spot& spot) const;
    double interpolate(float Line::* quantity, const Spot& spot) const;
    double dustDepth(const Spot& spot) const;
    double seenBrightness(const Spot& spot, double dustDepth) const;
    /// Proportional to the solid angle.
    double area(std::uint32_t patch) const;

    const Dust& m_dust;
    std::vector<double> m_rowSines;
    std::vector<Line> m_lines;
    /// For each line, a run of quantiles of the distance in pc.
    std::vector<std::uint16_t> m_distances;
    WeightedChoice m_anyPatch;
    std::vector<WeightedChoice> m_patchInCell;
};

} // namespace milliard::demo
