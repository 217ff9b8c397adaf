#pragma once

#include "widgets/drawing/projection.h"

#include <QPainter>
#include <vector>

namespace milliard {

struct Markers {
    struct Marker {
        Point place;
        QRgb colour;
        /// In pixels.
        double radius = 2;
    };

    std::vector<Marker> each;
    /// Rings leave an image's stars to be seen.
    bool areRings = false;

    void paint(QPainter& painter, const Projection& projection) const;
};

} // namespace milliard
