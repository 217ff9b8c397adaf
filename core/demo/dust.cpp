#include "core/demo/dust.h"

#include "core/demo/random.h"

#include <algorithm>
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

/// Ridges along the zero lines of several octaves, bent by more noise. The mean is near 128.
std::uint8_t filaments(double x, double y) {
    const double bentX = x + 0.05 * noise(x, y, 8, 1) + 0.014 * noise(x, y, 32, 2);
    const double bentY = y + 0.05 * noise(x, y, 8, 3) + 0.014 * noise(x, y, 32, 4);
    double sum = 1.8 * noise(bentX, bentY, 16, 5);
    double strength = 3.6;
    for (int cells = 8; cells <= 128; cells *= 2) {
        sum += strength * (0.2 - std::abs(noise(bentX, bentY, cells, cells)));
        strength *= 0.8;
    }
    return static_cast<std::uint8_t>(std::clamp(128 + 36 * sum, 0.0, 255.0));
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
    DarkCloud{28, 4, 13, 2.6, 0.1, 3},      DarkCloud{-5, 17, 7, 2, -0.5, 1},
    DarkCloud{1, 5, 4, 0.9, 0.4, 1},        DarkCloud{54, 0.5, 14, 1.6, -0.1, 1.8},
    DarkCloud{80, 1, 7, 2.2, 0.15, 2.5},    DarkCloud{108, 10, 13, 3, 0.35, 0.55},
    DarkCloud{142, 3, 12, 3, 0, 1},         DarkCloud{166, -14, 12, 3, -0.3, 0.9},
    DarkCloud{-151, -16, 8, 2.4, 0.5, 0.9}, DarkCloud{-93, 0.5, 7, 2, 0.1, 1.6},
    DarkCloud{-58, -1, 2.5, 2, 0, 2.5},     DarkCloud{-59, -15, 5, 2, 0.2, 0.6},
    DarkCloud{-23, 8, 5, 2.5, -0.7, 0.45},
};

} // namespace

Dust::Dust() : m_filaments(filaments) {
    for (int value = 0; value < 256; ++value) {
        m_contrasts.push_back(leastContrast + 0.7 * std::exp((value - 128) / 17.0));
    }
}

double Dust::smoothDepth(SkyPosition galactic) {
    // A thin, corrugated lane that is darkest towards the centre, a faint veil around it, and the nearby clouds.
    const auto [longitude, latitude] = galactic;
    const double angle = longitude * degree;
    const double inwards = square((1 + std::cos(angle)) / 2);
    const double height = latitude - 0.5 * std::sin(5 * angle) - 0.3 * std::sin(13 * angle + 3);
    double depth = (0.35 + 4.5 * inwards * inwards * inwards) * std::exp(-square(height / (2.2 - 1.1 * inwards)));
    depth += 0.22 * std::exp(-std::abs(latitude) / 11);
    for (const DarkCloud& cloud : darkClouds) {
        const double along = longitude - cloud.longitude - 360 * std::round((longitude - cloud.longitude) / 360);
        const double across = latitude - cloud.latitude - cloud.tilt * along;
        depth += cloud.depth / square(square(1 + (square(along / cloud.length) + square(across / cloud.width)) / 3));
    }
    return depth;
}

} // namespace milliard::demo
