#include "core/sky/sphere.h"

namespace milliard {

Vector3 unitVector(SkyPosition position) {
    const double longitude = position.longitude * degree;
    const double latitude = position.latitude * degree;
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude), std::sin(latitude)};
}

SkyPosition skyPosition(const Vector3& direction) {
    const double angle = std::atan2(direction.y, direction.x) / degree;
    const double longitude = angle < 0 ? angle + 360 : angle;
    // A tiny negative angle rounds up to 360.
    return {longitude == 360 ? 0 : longitude, std::atan2(direction.z, axialDistance(direction)) / degree};
}

double separation(SkyPosition a, SkyPosition b) {
    if (!isOnSky(a) || !isOnSky(b)) {
        return NAN;
    }
    // Vincenty's formula, with the differences taken first, so that no digit cancels between near neighbours.
    const double across = std::remainder(b.longitude - a.longitude, 360) * degree;
    const double up = (b.latitude - a.latitude) * degree;
    const double cosB = std::cos(b.latitude * degree);
    const double halfSine = std::sin(across / 2);
    const double bend = 2 * cosB * halfSine * halfSine;
    const double east = 2 * cosB * halfSine * std::cos(across / 2);
    const double north = std::sin(up) + bend * std::sin(a.latitude * degree);
    return std::atan2(std::sqrt(east * east + north * north), std::cos(up) - bend * std::cos(a.latitude * degree)) /
           degree;
}

SkyPosition moved(SkyPosition position, double eastward, double northward, double years) {
    if (eastward == 0 && northward == 0) {
        return position;
    }
    const Vector3 direction = unitVector(position);
    const TangentPlane plane = tangentPlane(direction);
    return skyPosition(direction + years * degree / 3.6e6 * (eastward * plane.east + northward * plane.north));
}

TangentPlane tangentPlane(const Vector3& direction) {
    const double radius = axialDistance(direction);
    const Vector3 east = radius == 0 ? Vector3{0, 1, 0} : Vector3{-direction.y / radius, direction.x / radius, 0};
    return {east, cross(direction, east)};
}

} // namespace milliard
