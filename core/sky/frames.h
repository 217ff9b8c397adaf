#pragma once

#include "core/sky/vector3.h"

namespace milliard {

/// Rotations between ICRS and galactic axes, for positions and velocities alike.
Vector3 galacticFromEquatorial(const Vector3& equatorial);
Vector3 equatorialFromGalactic(const Vector3& galactic);

} // namespace milliard
