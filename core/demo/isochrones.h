#pragma once

#include "core/demo/random.h"

#include <vector>

namespace milliard::demo {

/// An absolute G magnitude and an unreddened BP - RP.
struct StarType {
    double magnitude = 0;
    double colour = 0;
};

struct StarFormation {
    /// The absolute magnitudes of the youngest and oldest main-sequence turn-offs; equal for a cluster.
    double youngestTurnOff = 0;
    double oldestTurnOff = 0;
    /// [Fe/H].
    double metallicity = 0;
};

/// Where the stars of one population lie in the colour-magnitude diagram. The curves are sketched, not computed from
/// stellar models.
class Isochrones {
public:
    explicit Isochrones(const StarFormation& formation);

    /// A star no fainter than the absolute magnitude `limit`, or one of the brightest if there is none.
    StarType draw(double limit, Random& random) const;

private:
    /// A short stretch of a curve. All hold the same number of stars.
    struct Stretch {
        StarType from;
        StarType to;
    };

    void addGeneration(double turnOff, double metallicity, double stretches);

    /// Brightest first.
    std::vector<Stretch> m_stretches;
    /// For evenly spaced limits, how many stretches are brighter.
    std::vector<std::uint32_t> m_brighterThan;
    double m_colourScatter;
};

} // namespace milliard::demo
