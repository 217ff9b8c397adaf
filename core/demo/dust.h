#pragma once

#include "core/demo/arithmetic.h"
#include "core/demo/texture.h"
#include "core/sky/sphere.h"

namespace milliard::demo {

/// Dust lanes and dark clouds. The optical depth through the whole galaxy is a smooth depth times a contrast, whose
/// filaments range from tens of degrees down to an arcminute.
class Dust {
public:
    static constexpr double leastContrast = 0.25;

    Dust();

    static double smoothDepth(SkyPosition galactic);

    /// The longitude is in degrees.
    double contrast(double longitude, double sineOfLatitude) const;

    /// The share of a diffuse population that stays in the catalogue. Some stars always lie in front of the dust.
    static double transmission(double depth) { return 0.008 + 0.992 / (1 + depth * (1.1 + 0.35 * depth)); }

    /// In magnitudes of G, at a distance in kpc.
    static double extinction(double depth, double distance) {
        return 4.5 * depth * square(distance) / ((depth + 2.5) * (square(distance) + 4));
    }

private:
    Texture m_filaments;
    /// For each value of the texture.
    std::vector<double> m_contrasts;
};

inline double Dust::contrast(double longitude, double sineOfLatitude) const {
    const auto x = static_cast<Texture::Coordinate>(static_cast<std::int64_t>(longitude * (0x1p32 / 360)));
    // Squeezed, which draws the filaments out along the plane.
    const auto y = static_cast<Texture::Coordinate>(static_cast<std::int64_t>(sineOfLatitude * (0x1p32 * 0.22)));
    // One texture at three sizes and angles. Whole numbers of periods leave no seam at longitude 0.
    const int coarse = m_filaments.interpolated(2 * x - y, x + 2 * y);
    const int medium = m_filaments.interpolated(17 * x + 9 * y, 17 * y - 9 * x);
    const int fine = m_filaments.nearest(131 * x - 77 * y, 77 * x + 131 * y);
    return m_contrasts[(9 * coarse + 4 * medium + 3 * fine) / 16];
}

} // namespace milliard::demo
