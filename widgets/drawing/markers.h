#pragma once

#include "widgets/drawing/projection.h"

#include <QPainter>

#include <vector>

namespace milliard {

struct Markers {
    struct Marker {
        Point place;
        QRgb colour;
    };

    std::vector<Marker> each;
    /// In pixels.
    double radius = 2;

    void paint(QPainter& painter, const Projection& projection) const;
};

} // namespace milliard
