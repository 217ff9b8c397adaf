#include "core/demo/dust.h"

#include "core/demo/random.h"
#include "core/sky/sphere.h"

#include <array>

namespace milliard::demo {
namespace {

/// Perlin's gradient noise, with `cells` cells in its period of 1. `cells` is a power of two, and x and y exceed -1.
double noise(double x, double y, int cells, std::uint64_t seed) {
    const double across = (x + 1) * cells;
    const double up = (y + 1) * cells;
    const auto left = static_cast<int>(across);
    const auto bottom = static_cast<int>(up);
    const auto slope = [&](int column, int row) {
        Random random(seed, (row & (cells - 1)) * cells + (column & (cells - 1)));
        const double alongX = (2 * random.uniform() - 1) * (across - column);
        return alongX + (2 * random.uniform() - 1) * (up - row);
    };
    const auto ease = [](double t) { return t * t * (3 - 2 * t); };
    const double right = ease(across - left);
    return blend(blend(slope(left, bottom), slope(left + 1, bottom), right),
                 blend(slope(left, bottom + 1), slope(left + 1, bottom + 1), right), ease(up - bottom));
}

/// Ridges along the zero lines of several octaves, bent by more noise. The mean is near 0 and the deviation near 1.
double filaments(double x, double y) {
    const double bentX = x + 0.05 * noise(x, y, 8, 1) + 0.014 * noise(x, y, 32, 2);
    const double bentY = y + 0.05 * noise(x, y, 8, 3) + 0.014 * noise(x, y, 32, 4);
    double sum = 1.8 * noise(bentX, bentY, 16, 5);
    double strength = 3.6;
    for (int cells = 8; cells <= 128; cells *= 2) {
        sum += strength * (0.2 - std::abs(noise(bentX, bentY, cells, cells)));
        strength *= 0.8;
    }
    return sum;
}

/// A nearby complex of clouds. All but the depth are in degrees.
struct DarkCloud {
    double longitude;
    double latitude;
    double length;
    double width;
    /// Latitude gained with each degree of longitude.
    double tilt;
    double depth;
};

constexpr std::array darkClouds{
    DarkCloud{27, 4, 11, 2.8, 0.1, 4},      DarkCloud{-5, 15, 6, 2.6, -0.5, 2},  DarkCloud{1, 5, 4, 1.1, 0.4, 1.6},
    DarkCloud{52, 0.5, 14, 1.8, -0.1, 1.5}, DarkCloud{80, 1, 7, 2.6, 0.15, 2.5}, DarkCloud{108, 11, 10, 3.5, 0.3, 1.2},
    DarkCloud{142, 3, 12, 3, 0, 1.2},       DarkCloud{168, -15, 9, 4, 0.2, 2.2}, DarkCloud{-151, -16, 6, 3, -0.4, 1.8},
    DarkCloud{-93, 0.5, 7, 2, 0.1, 1.6},    DarkCloud{-58, -1, 2.5, 2, 0, 2.5},  DarkCloud{-59, -15, 4, 2, 0.2, 0.9},
    DarkCloud{-21, 8, 4, 3.5, -0.6, 0.9},   DarkCloud{1, -18, 1.5, 2, 0, 0.7},
};

/// A thin, corrugated lane that is thickest towards the centre, a faint veil around it, and the nearby clouds.
double meanDepth(double longitude, double latitude) {
    const double angle = longitude * degree;
    const double inwards = square((1 + std::cos(angle)) / 2);
    const double height = latitude - 0.5 * std::sin(5 * angle) - 0.3 * std::sin(13 * angle + 3);
    double depth = (0.3 + 1.9 * inwards * inwards) * std::exp(-square(height / (2.4 - 1.1 * inwards)));
    depth += 0.22 * std::exp(-std::abs(latitude) / 11);
    for (const DarkCloud& cloud : darkClouds) {
        const double along = longitude - cloud.longitude - 360 * std::round((longitude - cloud.longitude) / 360);
        const double across = latitude - cloud.latitude - cloud.tilt * along;
        depth += cloud.depth / square(square(1 + (square(along / cloud.length) + square(across / cloud.width)) / 3));
    }
    return depth;
}

} // namespace

Dust::Dust()
    : m_logMeanDepth([](double x, double y) { return std::log(meanDepth(360 * x, std::asin(2 * y - 1) / degree)); }),
      m_filaments(filaments) {}

double Dust::depth(double longitude, double sineOfLatitude) const {
    const double x = longitude * (1.0 / 360);
    // Squeezed, which draws the filaments out along the plane.
    const double y = sineOfLatitude * 0.22;
    // One texture at three sizes and angles. Whole numbers of turns leave no seam at longitude 0.
    const double contrast = 0.95 * m_filaments(2 * x - y, x + 2 * y) +
                            0.5 * m_filaments(17 * x + 9 * y, 17 * y - 9 * x) +
                            0.3 * m_filaments(131 * x - 77 * y, 77 * x + 131 * y);
    return std::exp(m_logMeanDepth(x, (sineOfLatitude + 1) / 2) + contrast);
}

} // namespace milliard::demo
