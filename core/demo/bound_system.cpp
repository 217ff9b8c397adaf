#include "core/demo/bound_system.h"

#include "core/demo/dynamics.h"
#include "core/sky/frames.h"

namespace milliard::demo {
namespace {

/// The motion across the sky is given. Along the line of sight the system follows the disc if it lies in it, and is
/// otherwise at rest in the galaxy.
Vector3 velocityOf(const Sighting& sighting) {
    const Vector3 direction = unitVector(sighting.galactic);
    const auto [east, north] = tangentPlane(equatorialFromGalactic(direction));
    const Vector3 properMotion = galacticFromEquatorial(sighting.pmra * east + sighting.pmdec * north);

    const Vector3 position = sunPosition + sighting.distance * direction;
    const double rotation = std::abs(position.z) < 0.6 ? circularSpeed(axialDistance(position)) : 0;
    const double recession = dot(cartesianVelocity(position, {0, rotation, 0}) - sunVelocity, direction);
    return sunVelocity + speedPerProperMotion * sighting.distance * properMotion + recession * direction;
}

} // namespace

BoundSystem::BoundSystem(const Sighting& sighting, Shape shape, double dispersion, const Dust& dust)
    : SpatialDistribution(dust), m_direction(unitVector(sighting.galactic)), m_plane(tangentPlane(m_direction)),
      m_distance(sighting.distance), m_velocity(velocityOf(sighting)), m_shape(std::move(shape)),
      m_dispersion(dispersion), m_smoothDustDepth(Dust::smoothDepth(sighting.galactic)) {}

Vector3 BoundSystem::velocity(const Vector3& /*position*/, Random& random) const {
    return m_velocity + random.normal({m_dispersion, m_dispersion, m_dispersion});
}

Vector3 BoundSystem::drawFromSun(Random& random) const {
    const Vector3 offset = m_shape(random);
    return offset.x * m_plane.east + offset.y * m_plane.north + (m_distance + offset.z) * m_direction;
}

} // namespace milliard::demo
