#pragma once

#include "core/sky/vector3.h"

#include <numbers>

namespace milliard {

/// In radians.
inline constexpr double degree = std::numbers::pi / 180;

/// In degrees, in any frame.
struct SkyPosition {
    double longitude = 0;
    double latitude = 0;
};

Vector3 unitVector(SkyPosition position);

/// The longitude is in [0, 360). `direction` may have any length.
SkyPosition skyPosition(const Vector3& direction);

/// Unit vectors towards growing longitude and latitude, the axes of a proper motion.
struct TangentPlane {
    Vector3 east;
    Vector3 north;
};

/// `direction` has length 1. A pole is taken to lie at longitude 0.
TangentPlane tangentPlane(const Vector3& direction);

} // namespace milliard
