#include "core/sky/frames.h"

#include "core/sky/sphere.h"

namespace milliard {
namespace {

struct Axes {
    Vector3 x;
    Vector3 y;
    Vector3 z;
};

/// The galactic axes in ICRS, from the three angles by which the Hipparcos catalogue defines them.
const Axes& galacticAxes() {
    static const Axes axes = [] {
        constexpr double longitudeOfNode = 32.93192 * degree;
        const Vector3 pole = unitVector({192.85948, 27.12825});
        const Vector3 node = tangentPlane(pole).east;
        const Vector3 centre = std::cos(longitudeOfNode) * node - std::sin(longitudeOfNode) * cross(pole, node);
        return Axes{centre, cross(pole, centre), pole};
    }();
    return axes;
}

} // namespace

Vector3 galacticFromEquatorial(const Vector3& equatorial) {
    const Axes& axes = galacticAxes();
    return {dot(axes.x, equatorial), dot(axes.y, equatorial), dot(axes.z, equatorial)};
}

Vector3 equatorialFromGalactic(const Vector3& galactic) {
    const Axes& axes = galacticAxes();
    return galactic.x * axes.x + galactic.y * axes.y + galactic.z * axes.z;
}

} // namespace milliard
