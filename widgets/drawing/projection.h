#pragma once

#include "core/geometry/point.h"

#include <QRectF>

namespace milliard {

/// Between a plot's coordinates and its widget's pixels.
struct Projection {
    QRectF area;
    /// The coordinates at the left and right edges, and at the bottom and top: backwards on a flipped axis.
    Interval across{0, 1};
    Interval upwards{0, 1};

    QPointF pixelOf(Point point) const {
        return {area.left() + across.fractionOf(point.x) * area.width(),
                area.bottom() - upwards.fractionOf(point.y) * area.height()};
    }

    Point pointAt(QPointF pixel) const {
        return {across.at((pixel.x() - area.left()) / area.width()),
                upwards.at((area.bottom() - pixel.y()) / area.height())};
    }

    Point pixelSize() const {
        return {std::abs(across.size()) / area.width(), std::abs(upwards.size()) / area.height()};
    }
    Box viewport() const {
        return {Interval::between(across.low, across.high), Interval::between(upwards.low, upwards.high)};
    }
};

} // namespace milliard
