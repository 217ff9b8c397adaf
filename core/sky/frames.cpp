#include "core/sky/frames.h"

#include "core/sky/sphere.h"

#include <erfa.h>
#include <erfam.h>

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

Axes rowsOf(const double (&matrix)[3][3]) {
    const auto row = [&](int index) { return Vector3{matrix[index][0], matrix[index][1], matrix[index][2]}; };
    return {row(0), row(1), row(2)};
}

const Axes& eclipticAxes() {
    static const Axes axes = [] {
        double matrix[3][3];
        eraEcm06(ERFA_DJ00, 0, matrix);
        return rowsOf(matrix);
    }();
    return axes;
}

/// The ICRS axes in FK5.
const Axes& icrsAxes() {
    static const Axes axes = [] {
        double matrix[3][3];
        double spin[3];
        eraFk5hip(matrix, spin);
        return rowsOf(matrix);
    }();
    return axes;
}

Vector3 into(const Axes& axes, const Vector3& v) {
    return {dot(axes.x, v), dot(axes.y, v), dot(axes.z, v)};
}

Vector3 outOf(const Axes& axes, const Vector3& v) {
    return v.x * axes.x + v.y * axes.y + v.z * axes.z;
}

} // namespace

Vector3 galacticFromEquatorial(const Vector3& equatorial) {
    return into(galacticAxes(), equatorial);
}

Vector3 equatorialFromGalactic(const Vector3& galactic) {
    return outOf(galacticAxes(), galactic);
}

Vector3 eclipticFromEquatorial(const Vector3& equatorial) {
    return into(eclipticAxes(), equatorial);
}

Vector3 equatorialFromEcliptic(const Vector3& ecliptic) {
    return outOf(eclipticAxes(), ecliptic);
}

Vector3 fk4FromEquatorial(const Vector3& equatorial) {
    const SkyPosition fk5 = skyPosition(outOf(icrsAxes(), equatorial));
    double ra = 0;
    double dec = 0;
    double unusedMotion[2];
    eraFk54z(fk5.longitude * degree, fk5.latitude * degree, 1950, &ra, &dec, &unusedMotion[0], &unusedMotion[1]);
    return unitVector({ra / degree, dec / degree});
}

Vector3 equatorialFromFk4(const Vector3& fk4) {
    const SkyPosition old = skyPosition(fk4);
    double ra = 0;
    double dec = 0;
    eraFk45z(old.longitude * degree, old.latitude * degree, 1950, &ra, &dec);
    return into(icrsAxes(), unitVector({ra / degree, dec / degree}));
}

} // namespace milliard
