#pragma once

#include "core/demo/arithmetic.h"
#include "core/sky/vector3.h"

/// The galactocentric frame is right-handed, in kpc and km/s, with x towards l = 0 and z towards b = 90°.
namespace milliard::demo {

inline constexpr Vector3 sunPosition{-8.2, 0, 0};
inline constexpr Vector3 sunVelocity{11.1, 242.2, 7.3};

/// The speed in km/s of 1 mas/yr at 1 kpc.
inline constexpr double speedPerProperMotion = 4.740470464;

inline constexpr double flatRotationSpeed = 230;
inline constexpr double coreRadius = 0.8;

/// A cored logarithmic potential in km²/s², zero at about 200 kpc.
inline double potential(const Vector3& position) {
    return square(flatRotationSpeed) / 2 * std::log((dot(position, position) + square(coreRadius)) / square(200));
}

inline Vector3 acceleration(const Vector3& position) {
    return -square(flatRotationSpeed) / (dot(position, position) + square(coreRadius)) * position;
}

inline double circularSpeed(double radius) {
    return flatRotationSpeed * radius / std::sqrt(square(radius) + square(coreRadius));
}

/// From speeds outwards, along the disc's rotation and upwards. The disc turns clockwise, so its Lz is negative.
inline Vector3 cartesianVelocity(const Vector3& position, const Vector3& cylindrical) {
    const Vector3 outwards = 1 / axialDistance(position) * Vector3{position.x, position.y, 0};
    const Vector3 forwards{outwards.y, -outwards.x, 0};
    return cylindrical.x * outwards + cylindrical.y * forwards + Vector3{0, 0, cylindrical.z};
}

} // namespace milliard::demo
