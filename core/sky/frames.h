#pragma once

#include "core/sky/vector3.h"

namespace milliard {

/// Rotations between ICRS and galactic axes, for positions and velocities alike.
Vector3 galacticFromEquatorial(const Vector3& equatorial);
Vector3 equatorialFromGalactic(const Vector3& galactic);

/// The same for the mean ecliptic and equinox of J2000, by the IAU's model of 2006.
Vector3 eclipticFromEquatorial(const Vector3& equatorial);
Vector3 equatorialFromEcliptic(const Vector3& ecliptic);

/// Directions in FK4, at equinox and epoch B1950, of a source that holds still in FK5.
Vector3 fk4FromEquatorial(const Vector3& equatorial);
Vector3 equatorialFromFk4(const Vector3& fk4);

} // namespace milliard
