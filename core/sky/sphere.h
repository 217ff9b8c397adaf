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

/// False for NaN, infinities and latitudes beyond the poles.
inline bool isOnSky(SkyPosition position) {
    return std::isfinite(position.longitude) && std::abs(position.latitude) <= 90;
}

/// Along the great circle, in degrees, and as precise for tiny angles as for opposite points. NaN unless both are on
/// the sky.
double separation(SkyPosition a, SkyPosition b);

/// Where a source is after `years` at a proper motion in mas/yr, whose eastward part includes the cosine of the
/// latitude.
SkyPosition moved(SkyPosition position, double eastward, double northward, double years);

/// Unit vectors towards growing longitude and latitude, the axes of a proper motion.
struct TangentPlane {
    Vector3 east;
    Vector3 north;
};

/// `direction` has length 1. A pole is taken to lie at longitude 0.
TangentPlane tangentPlane(const Vector3& direction);

} // namespace milliard
