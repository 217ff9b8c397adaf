#include "core/demo/field.h"

#include "core/demo/dynamics.h"
#include "core/demo/sight_lines.h"
#include "core/sky/sphere.h"

#include <fmt/core.h>

#include <algorithm>

namespace milliard::demo {
namespace {

/// The share of stars that are bright enough to be catalogued, which starts to fall at `reach` kpc from the Sun.
double completeness(const Vector3& position, double reach) {
    const Vector3 fromSun = position - sunPosition;
    return 1 / (1 + dot(fromSun, fromSun) / square(reach));
}

/// An exponential in height with a rounded peak.
double layer(double height, double scale) {
    return std::exp(-std::sqrt(square(height / scale) + 0.1));
}

double thinDiscDensity(const Vector3& position) {
    const double radius = axialDistance(position);
    const double warp = radius > 10 ? 0.012 * square(radius - 10) * position.y / radius : 0;
    const double flare = 1 + square(radius / 16);
    // Two logarithmic arms that begin where the bar ends, and two weaker ones between them.
    const double wave = std::cos(2 * std::atan2(position.y, position.x) - 6.2 * std::log(radius) + 2.6);
    const double arms = 1 + (3 + wave) * square(square(square(wave))) / (1 + square(square(3.5 / radius)));
    return std::exp(-std::max(radius, 4.0) / 3.1 - square(square(radius / 16))) * arms *
           layer(position.z - warp, 0.13 * flare) * completeness(position, 1.3);
}

double thickDiscDensity(const Vector3& position) {
    return std::exp(-axialDistance(position) / 2.6) * layer(position.z, 0.8) * completeness(position, 2);
}

/// A boxy bar whose near end points to positive longitudes.
double bulgeDensity(const Vector3& position) {
    constexpr double barAngle = 27 * degree;
    const double along = position.y * std::sin(barAngle) - position.x * std::cos(barAngle);
    const double across = position.y * std::cos(barAngle) + position.x * std::sin(barAngle);
    const double inPlane = square(along / 1.35) + square(across / 0.7);
    return std::exp(-std::sqrt(std::sqrt(square(inPlane) + square(square(position.z / 0.62)) + 0.6)) * 1.75);
}

double haloDensity(const Vector3& position) {
    const double radiusSquared = square(axialDistance(position)) + square(position.z / 0.7);
    return std::pow(radiusSquared + 9, -1.6) * completeness(position, 9) * std::exp(-radiusSquared / square(25));
}

/// Gaussian velocities about a mean rotation.
struct Kinematics {
    /// As a share of the circular speed.
    double rotation;
    /// Outwards, forwards and upwards, at the Sun's radius.
    Vector3 dispersion;
    /// By how much the logarithm of the dispersion grows with each kpc inwards.
    double heating;
};

class Smooth : public Distribution {
public:
    Smooth(std::shared_ptr<const SightLines> lines, const Kinematics& kinematics)
        : m_lines(std::move(lines)), m_kinematics(kinematics) {}

    std::vector<double> cellShares() const override { return m_lines->cellShares(); }
    void place(Stars stars, CellChoice cell) const override { m_lines->place(stars, cell); }

    Vector3 velocity(const Vector3& position, Random& random) const override {
        const double radius = axialDistance(position);
        const double heat = std::exp(m_kinematics.heating * (length(sunPosition) - radius));
        const Vector3 mean{0, m_kinematics.rotation * circularSpeed(radius), 0};
        return cartesianVelocity(position, mean + random.normal(heat * m_kinematics.dispersion));
    }

private:
    std::shared_ptr<const SightLines> m_lines;
    Kinematics m_kinematics;
};

struct Orbit {
    double energy;
    double lz;

    /// The squared speed that is left for motion outwards and upwards; negative where the orbit cannot go.
    double meridionalSpeedSquared(const Vector3& position) const {
        return 2 * (energy - potential(position)) - square(lz / axialDistance(position));
    }
};

/// The debris of a dwarf galaxy, long since mixed into the halo. Only its energy and angular momentum give it away.
/// Its orbit must reach the Sun's surroundings, so that it has stars in every direction.
class Stream : public Distribution {
public:
    Stream(std::shared_ptr<const SightLines> halo, const Orbit& orbit, double size)
        : m_halo(std::move(halo)), m_orbit(orbit), m_size(size) {}

    std::vector<double> cellShares() const override { return m_halo->cellShares(); }

    void place(Stars stars, CellChoice cell) const override {
        m_halo->place(stars, cell);
        for (Star* star : stars) {
            const Vector3 direction = unitVector({star->l, star->b});
            while (m_orbit.meridionalSpeedSquared(sunPosition + star->distance * direction) < 0) {
                star->distance *= blend(0.6, 1, star->random.uniform());
            }
        }
    }

    Vector3 velocity(const Vector3& position, Random& random) const override {
        for (;;) {
            const Orbit own{m_orbit.energy + 1'100 * m_size * random.normal(),
                            m_orbit.lz + 55 * m_size * random.normal()};
            if (const double speedSquared = own.meridionalSpeedSquared(position); speedSquared >= 0) {
                const double speed = std::sqrt(speedSquared);
                const double angle = random.angle();
                const double forwards = -own.lz / axialDistance(position);
                return cartesianVelocity(position, {speed * std::cos(angle), forwards, speed * std::sin(angle)});
            }
        }
    }

private:
    std::shared_ptr<const SightLines> m_halo;
    Orbit m_orbit;
    double m_size;
};

struct StreamRecipe {
    double share;
    Orbit orbit;
    /// Scales the clump in energy and angular momentum.
    double size;
    double metallicity;
};

constexpr std::array streams{
    StreamRecipe{0.45, {-131'000, 50}, 2.6, -1.2},    StreamRecipe{0.20, {-118'000, -1'250}, 1.2, -1.5},
    StreamRecipe{0.20, {-121'000, 1'900}, 1.5, -1.6}, StreamRecipe{0.12, {-149'000, 950}, 1.0, -1.9},
    StreamRecipe{0.10, {-104'000, 700}, 1.0, -1.7},   StreamRecipe{0.08, {-101'000, -2'300}, 0.8, -2.1},
    StreamRecipe{0.08, {-103'000, 2'650}, 0.8, -1.4}, StreamRecipe{0.07, {-108'000, -450}, 0.7, -1.8},
};

} // namespace

std::vector<Population> fieldPopulations(const Dust& dust, const Executor& executor) {
    const auto linesThrough = [&](SightLines::Density density) {
        return std::make_shared<const SightLines>(density, dust, executor);
    };
    std::vector<Population> populations;
    const auto add = [&](std::string name, double share, const StarFormation& formation,
                         std::shared_ptr<const SightLines> lines, const Kinematics& kinematics) {
        populations.push_back(
            {std::move(name), share, Isochrones(formation), std::make_unique<Smooth>(std::move(lines), kinematics)});
    };
    const auto halo = linesThrough(haloDensity);
    add("thin disc", 58, {-1.5, 3.9, 0}, linesThrough(thinDiscDensity), {0.97, {30, 20, 15}, 0.09});
    add("thick disc", 10, {3.6, 4.1, -0.5}, linesThrough(thickDiscDensity), {0.82, {55, 38, 35}, 0.06});
    add("bulge", 21, {3.5, 4.2, 0.1}, linesThrough(bulgeDensity), {0.45, {100, 90, 80}, 0.02});
    add("halo", 2.5, {3.8, 4.1, -1.6}, halo, {0.05, {135, 90, 80}, 0.01});

    int number = 0;
    for (const StreamRecipe& stream : streams) {
        populations.push_back({fmt::format("stream {}", ++number), stream.share, Isochrones({4, 4, stream.metallicity}),
                               std::make_unique<Stream>(halo, stream.orbit, stream.size)});
    }
    return populations;
}

} // namespace milliard::demo
