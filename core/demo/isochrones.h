#pragma once

#include "core/demo/star.h"

#include <vector>

namespace milliard::demo {

/// The catalogue's limit in G.
inline constexpr double faintestMagnitude = 21;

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

    /// Gives stars that have their place a magnitude within the catalogue's limit, and a colour.
    void drawPhotometry(Stars stars) const;

private:
    /// A short stretch of a curve. All hold the same number of stars.
    struct Stretch {
        float magnitude;
        float colour;
        float magnitudeStep;
        float colourStep;
    };

    /// A stretch no fainter than an absolute magnitude, or one of the brightest if there is none.
    const Stretch& drawStretch(double limit, double fraction) const;
    void addGeneration(double turnOff, double metallicity, double stretches);

    /// Brightest first.
    std::vector<Stretch> m_stretches;
    /// For evenly spaced limits, how many stretches are brighter.
    std::vector<std::uint32_t> m_brighterThan;
    double m_colourScatter;
    double m_magnitudeScatter;
};

} // namespace milliard::demo
