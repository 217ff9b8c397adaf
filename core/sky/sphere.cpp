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

TangentPlane tangentPlane(const Vector3& direction) {
    const double radius = axialDistance(direction);
    const Vector3 east = radius == 0 ? Vector3{0, 1, 0} : Vector3{-direction.y / radius, direction.x / radius, 0};
    return {east, cross(direction, east)};
}

} // namespace milliard
