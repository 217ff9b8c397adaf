#pragma once

#include "core/document/navigation.h"
#include "widgets/drawing/projection.h"

namespace milliard {

/// What a sky view shows at one moment. Directions are in the frame of its positions.
struct SkyWindow {
    SkyWindow(const SkySettings& sky, const Pose& seenFrom, const QRectF& area);

    /// The pose from which all of the sky is seen, or a whole globe that is turned to `facing`.
    static Pose whole(const SkySettings& sky, const QSizeF& pixels, std::optional<Vector3> facing = {});
    /// The one that shows a cap.
    static Pose over(const SkySettings& sky, const QSizeF& pixels, const Cap& cap);

    /// At the chart's origin.
    double degreesPerPixel() const { return projection.pixelSize().y; }
    /// Beyond the limb, the nearest on it.
    Vector3 directionNear(QPointF pixel) const {
        return *chart.directionAt(chart.withinLimb(projection.pointAt(pixel)));
    }
    std::optional<QPointF> pixelOf(const Vector3& direction) const;
    bool shows(const Vector3& direction) const;
    /// The limb is out of view.
    bool isFilled() const;
    /// Of a path of great circles.
    QList<QPolygonF> linesAlong(std::span<const SkyPosition> path) const;
    /// The pose, `factor` times as wide, in which what is at one pixel has gone to another.
    Pose moved(QPointF from, QPointF to, double factor) const;

    SkySettings settings;
    Pose pose;
    SkyChart chart;
    Projection projection;
};

} // namespace milliard
