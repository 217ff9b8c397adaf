#include "core/demo/tidal_tails.h"

#include "core/demo/dynamics.h"
#include "core/demo/spatial_distribution.h"

#include <algorithm>

namespace milliard::demo {
namespace {

struct OrbitPoint {
    Vector3 position;
    Vector3 velocity;
};

/// Two and a half loops between 5 and 24 kpc, against the disc's rotation and tilted to it by 40 degrees.
std::vector<OrbitPoint> integrateOrbit() {
    constexpr int steps = 2'000;
    // In kpc per km/s, which is about a billion years.
    constexpr double step = 0.78 / steps;
    std::vector<OrbitPoint> orbit;
    OrbitPoint point{{0, -17, -12}, {94, 115, 42}};
    for (int index = 0; index < steps; ++index) {
        orbit.push_back(point);
        const Vector3 halfway = point.position + step / 2 * point.velocity;
        point.velocity = point.velocity + step * acceleration(halfway);
        point.position = halfway + step / 2 * point.velocity;
    }
    return orbit;
}

class Tails : public SpatialDistribution {
public:
    using SpatialDistribution::SpatialDistribution;

    Vector3 velocity(const Vector3& position, Random& random) const override {
        const OrbitPoint& nearest = *std::ranges::min_element(m_orbit, {}, [&](const OrbitPoint& point) {
            return dot(point.position - position, point.position - position);
        });
        return nearest.velocity + random.normal({3.5, 3.5, 3.5});
    }

private:
    Vector3 drawFromSun(Random& random) const override {
        // The tails thin out towards their ends, and fan out where they are far from the centre.
        const auto [first, second] = random.uniforms<2>();
        const double along = (first + second) / 2 * static_cast<double>(m_orbit.size());
        const Vector3& ridge = m_orbit[static_cast<std::size_t>(along)].position;
        const double width = 0.02 * length(ridge);
        return ridge + random.normal({width, width, width}) - sunPosition;
    }

    std::vector<OrbitPoint> m_orbit = integrateOrbit();
};

} // namespace

Population tidalTails(const Dust& dust) {
    return {"tidal tails", 0.2, Isochrones({3.7, 4, -1.1}), std::make_unique<Tails>(dust)};
}

} // namespace milliard::demo
