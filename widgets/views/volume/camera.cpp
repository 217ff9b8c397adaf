#include "widgets/views/volume/camera.h"

namespace milliard {

Camera::Camera(const Pose& pose, const std::array<Interval, 3>& shown, const QRectF& area)
    : ranges(shown), towardsEye(unitVector(pose.centre)), right(unitVector({pose.centre.longitude + 90, 0})),
      up(cross(towardsEye, right)) {
    // The cube and its labels fit from every side, so it keeps its size while it turns.
    const double pixels = std::max(std::min((area.width() - 110) / 1.42, (area.height() - 44) / 1.66), 30.0);
    const Point half{area.width() / 2 / pixels, area.height() / 2 / pixels};
    projection = {area, {-half.x, half.x}, Interval{-half.y, half.y}.shifted(-14 / pixels)};
}

Vector3 Camera::inCube(const Vector3& place) const {
    return {ranges[0].fractionOf(place.x) - 0.5, ranges[1].fractionOf(place.y) - 0.5,
            ranges[2].fractionOf(place.z) - 0.5};
}

Vector3 Camera::placeOf(const Vector3& inCube) const {
    return {ranges[0].at(inCube.x + 0.5), ranges[1].at(inCube.y + 0.5), ranges[2].at(inCube.z + 0.5)};
}

Vector3 Camera::inCubeAt(QPointF pixel) const {
    const Point point = projection.pointAt(pixel);
    return point.x * right + point.y * up;
}

} // namespace milliard
