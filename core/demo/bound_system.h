#pragma once

#include "core/demo/spatial_distribution.h"
#include "core/sky/sphere.h"

#include <functional>

namespace milliard::demo {

/// A cluster or satellite as a catalogue would list it.
struct Sighting {
    SkyPosition galactic;
    /// In kpc.
    double distance;
    /// In mas/yr.
    double pmra;
    double pmdec;
};

/// Stars that lie together and move together.
class BoundSystem : public SpatialDistribution {
public:
    /// Draws an offset from the centre in kpc: towards growing l, towards growing b, and away from the Sun.
    using Shape = std::function<Vector3(Random&)>;

    /// `dispersion` is in km/s along each axis.
    BoundSystem(const Sighting& sighting, Shape shape, double dispersion, const Dust& dust);

    Vector3 velocity(const Vector3& position, Random& random) const override;

private:
    Vector3 drawFromSun(Random& random) const override;
    double smoothDustDepth(SkyPosition /*galactic*/) const override { return m_smoothDustDepth; }

    Vector3 m_direction;
    TangentPlane m_plane;
    double m_distance;
    Vector3 m_velocity;
    Shape m_shape;
    double m_dispersion;
    double m_smoothDustDepth;
};

} // namespace milliard::demo
