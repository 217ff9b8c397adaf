#pragma once

#include "core/sky/vector3.h"
#include <array>
#include <cstdint>
#include <string_view>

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

/// ICRS, from FK5 at the mean equinox of a Julian year.
Vector3 equatorialFromFk5(const Vector3& fk5, double equinox);

enum class SkyFrame : std::uint8_t { Equatorial, Galactic, Ecliptic };

inline constexpr std::array<std::string_view, 3> skyFrameNames{"equatorial", "galactic", "ecliptic"};

/// A turn of the sphere. Its rows are the new axes, as the old ones see them.
struct Rotation {
    Vector3 x{1, 0, 0};
    Vector3 y{0, 1, 0};
    Vector3 z{0, 0, 1};

    static Rotation between(SkyFrame from, SkyFrame to);

    Vector3 operator()(const Vector3& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
    Vector3 undone(const Vector3& v) const { return v.x * x + v.y * y + v.z * z; }
    /// This turn, and then `next`.
    Rotation then(const Rotation& next) const { return {undone(next.x), undone(next.y), undone(next.z)}; }
};

} // namespace milliard
