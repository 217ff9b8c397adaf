#pragma once

#include "core/sky/vector3.h"

#include <numbers>
#include <span>
#include <vector>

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

/// In radians, between directions of any length.
inline double angleBetween(const Vector3& a, const Vector3& b) {
    return std::atan2(length(cross(a, b)), dot(a, b));
}

/// All directions within `radius` radians of a unit vector.
struct Cap {
    Vector3 centre{1, 0, 0};
    double radius = std::numbers::pi;
};

/// The position `distance` from `start`, at a `bearing` east of north; all in degrees.
SkyPosition reached(SkyPosition start, double bearing, double distance);
double bearingOf(SkyPosition start, SkyPosition goal);

/// Where `position` ends up when the sky turns by the shortest way that takes `from` to `to`.
SkyPosition carried(SkyPosition position, SkyPosition from, SkyPosition to);

/// Positions along the great circles between `corners` and back to the first, at most `step` degrees apart.
std::vector<SkyPosition> alongGreatCircles(std::span<const SkyPosition> corners, double step);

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
