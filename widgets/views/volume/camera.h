#pragma once

#include "core/document/navigation.h"
#include "widgets/drawing/projection.h"

#include <array>

namespace milliard {

/// How the box of a 3-D view's three ranges lies on the screen. Its *cube* has the side 1 and is centred on zero.
struct Camera {
    static constexpr Pose firstPose{{300, 24}, 1};
    static constexpr std::array components{&Vector3::x, &Vector3::y, &Vector3::z};

    /// A range is backwards on a flipped axis.
    Camera(const Pose& pose, const std::array<Interval, 3>& shown, const QRectF& area);

    Vector3 inCube(const Vector3& place) const;
    Vector3 placeOf(const Vector3& inCube) const;
    QPointF pixelOf(const Vector3& inCube) const { return projection.pixelOf({dot(inCube, right), dot(inCube, up)}); }
    /// At the depth of the cube's middle.
    Vector3 inCubeAt(QPointF pixel) const;

    std::array<Interval, 3> ranges;
    /// In the cube, and of length 1.
    Vector3 towardsEye;
    Vector3 right;
    Vector3 up;
    /// Of the plane of those two.
    Projection projection;
};

} // namespace milliard
