#pragma once

#include "core/sky/vector3.h"

#include <QImage>
#include <memory>
#include <vector>

namespace milliard {

/// A cube of colours, each multiplied by its opacity, with x slowest.
struct Voxels {
    int side = 1;
    std::vector<QRgba64> colours{QRgba64::fromRgba64(0)};
};

/// Parallel rays through voxels, in coordinates that run from 0 to 1 across those.
struct VolumeScene {
    std::shared_ptr<const Voxels> voxels;
    QSize pixels;
    /// A point of the top left pixel's ray, and the steps from it to the next pixels.
    Vector3 start;
    Vector3 across;
    Vector3 down;
    /// The step along a ray for which the opacities hold. No part of it is 0.
    Vector3 ahead;
    /// The corners of the part that is drawn.
    Vector3 low;
    Vector3 high{1, 1, 1};
    /// How many steps are taken at once.
    double stride = 1;

    /// Without OpenGL. It is transparent where the rays meet nothing.
    QImage render() const;
};

} // namespace milliard
