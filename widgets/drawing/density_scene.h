#pragma once

#include "widgets/drawing/colour_scale.h"
#include "widgets/drawing/projection.h"

#include <QImage>

namespace milliard {

/// Bins ready for a texture, with x slowest.
struct Cells {
    static constexpr float empty = -2e38F;
    /// No bin lies there, not even an empty one.
    static constexpr float absent = std::numeric_limits<float>::lowest();

    Box extent;
    int columns = 1;
    int rows = 1;
    /// It is taken off every value, so that single precision still resolves values with a large offset.
    double origin = 0;
    std::vector<float> values{empty};
};

struct DensityLayer {
    std::shared_ptr<const Cells> cells;
    ColourScale scale;
    /// Its empty bins are painted as paper, instead of showing the layers beneath.
    bool isOpaque = false;
};

/// All that is needed to colour a plot's area, with OpenGL or without.
struct DensityScene {
    Projection projection;
    QColor paper;
    QColor margin;
    /// From the bottom up.
    std::vector<DensityLayer> layers;
    /// Where no layer reaches.
    QColor background = paper;

    /// The area in whole device pixels.
    QRect deviceArea(double pixelRatio) const;

    /// In a layer's bins: the area's bottom left corner, and the step from one device pixel to the next.
    struct Sampling {
        Point corner;
        Point step;
    };
    Sampling samplingOf(const Cells& cells, QSize devicePixels) const;

    /// Of the area alone.
    QImage render(double pixelRatio) const;
};

} // namespace milliard
