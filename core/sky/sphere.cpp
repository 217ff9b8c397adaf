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

SkyPosition reached(SkyPosition start, double bearing, double distance) {
    const Vector3 direction = unitVector(start);
    const TangentPlane plane = tangentPlane(direction);
    const Vector3 heading = std::sin(bearing * degree) * plane.east + std::cos(bearing * degree) * plane.north;
    return skyPosition(std::cos(distance * degree) * direction + std::sin(distance * degree) * heading);
}

double bearingOf(SkyPosition start, SkyPosition goal) {
    const TangentPlane plane = tangentPlane(unitVector(start));
    return std::atan2(dot(unitVector(goal), plane.east), dot(unitVector(goal), plane.north)) / degree;
}

SkyPosition carried(SkyPosition position, SkyPosition from, SkyPosition to) {
    // Two mirrorings make a turn by twice the angle between the mirrors.
    const auto mirrored = [](const Vector3& v, const Vector3& normal) {
        return v - 2 * dot(v, normal) / dot(normal, normal) * normal;
    };
    const Vector3 start = unitVector(from);
    const Vector3 midway = start + unitVector(to);
    return skyPosition(
        mirrored(mirrored(unitVector(position), start), length(midway) > 1e-9 ? midway : tangentPlane(start).east));
}

std::vector<SkyPosition> alongGreatCircles(std::span<const SkyPosition> corners, double step) {
    std::vector<SkyPosition> path;
    for (std::size_t index = 0; index < corners.size(); ++index) {
        const Vector3 from = unitVector(corners[index]);
        const Vector3 to = unitVector(corners[(index + 1) % corners.size()]);
        const double angle = angleBetween(from, to);
        const int parts = static_cast<int>(std::ceil(angle / degree / step));
        path.push_back(corners[index]);
        for (int part = 1; part < parts; ++part) {
            const double gone = angle * part / parts;
            path.push_back(skyPosition(std::sin(angle - gone) * from + std::sin(gone) * to));
        }
    }
    return path;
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
