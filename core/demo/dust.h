#pragma once

#include "core/demo/texture.h"

namespace milliard::demo {

/// Dust lanes and dark clouds, with filaments from tens of degrees down to half an arcminute.
class Dust {
public:
    Dust();

    /// The optical depth through the whole galaxy. The longitude is in degrees.
    double depth(double longitude, double sineOfLatitude) const;

    /// The share of a diffuse population that stays in the catalogue. Some stars always lie in front of the dust.
    static double transmission(double depth) { return 0.04 + 0.96 / (1 + depth * (1 + 0.5 * depth)); }

    /// In magnitudes of G, at a distance in kpc.
    static double extinction(double depth, double distance) {
        return 4.5 * depth / (depth + 2.5) * square(distance) / (square(distance) + 4);
    }

private:
    Texture m_logMeanDepth;
    Texture m_filaments;
};

} // namespace milliard::demo
