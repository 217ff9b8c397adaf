#include "core/sky/frames.h"

#include "core/sky/sphere.h"

#include <erfa.h>
#include <erfam.h>

namespace milliard {
namespace {

/// The galactic axes in ICRS, from the three angles by which the Hipparcos catalogue defines them.
const Rotation& galacticAxes() {
    static const Rotation axes = [] {
        constexpr double longitudeOfNode = 32.93192 * degree;
        const Vector3 pole = unitVector({192.85948, 27.12825});
        const Vector3 node = tangentPlane(pole).east;
        const Vector3 centre = std::cos(longitudeOfNode) * node - std::sin(longitudeOfNode) * cross(pole, node);
        return Rotation{centre, cross(pole, centre), pole};
    }();
    return axes;
}

Rotation rowsOf(const double (&matrix)[3][3]) {
    const auto row = [&](int index) { return Vector3{matrix[index][0], matrix[index][1], matrix[index][2]}; };
    return {row(0), row(1), row(2)};
}

const Rotation& eclipticAxes() {
    static const Rotation axes = [] {
        double matrix[3][3];
        eraEcm06(ERFA_DJ00, 0, matrix);
        return rowsOf(matrix);
    }();
    return axes;
}

/// The ICRS axes in FK5.
const Rotation& icrsAxes() {
    static const Rotation axes = [] {
        double matrix[3][3];
        double spin[3];
        eraFk5hip(matrix, spin);
        return rowsOf(matrix);
    }();
    return axes;
}

} // namespace

Vector3 galacticFromEquatorial(const Vector3& equatorial) {
    return galacticAxes()(equatorial);
}

Vector3 equatorialFromGalactic(const Vector3& galactic) {
    return galacticAxes().undone(galactic);
}

Vector3 eclipticFromEquatorial(const Vector3& equatorial) {
    return eclipticAxes()(equatorial);
}

Vector3 equatorialFromEcliptic(const Vector3& ecliptic) {
    return eclipticAxes().undone(ecliptic);
}

Vector3 fk4FromEquatorial(const Vector3& equatorial) {
    const SkyPosition fk5 = skyPosition(icrsAxes().undone(equatorial));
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
    return icrsAxes()(unitVector({ra / degree, dec / degree}));
}

Vector3 equatorialFromFk5(const Vector3& fk5, double equinox) {
    double precession[3][3];
    eraPmat76(ERFA_DJ00, (equinox - 2000) * ERFA_DJY, precession);
    return icrsAxes()(rowsOf(precession).undone(fk5));
}

Rotation Rotation::between(SkyFrame from, SkyFrame to) {
    const auto axesOf = [](SkyFrame frame) {
        return frame == SkyFrame::Galactic ? galacticAxes() : frame == SkyFrame::Ecliptic ? eclipticAxes() : Rotation();
    };
    const Rotation old = axesOf(from);
    const Rotation wanted = axesOf(to);
    return from == to ? Rotation() : Rotation{old(wanted.x), old(wanted.y), old(wanted.z)};
}

} // namespace milliard
