#include "widgets/drawing/volume_scene.h"

#include "core/geometry/point.h"

#include <QVector4D>

namespace milliard {
namespace {

/// Interpolated between the centres of the eight nearest voxels.
QVector4D colourAt(const Voxels& voxels, const Vector3& place) {
    struct Pair {
        std::array<int, 2> indexes;
        std::array<float, 2> weights;
    };
    const auto around = [last = voxels.side - 1](double coordinate) {
        const auto steps = static_cast<float>(std::clamp<double>(coordinate * (last + 1) - 0.5, 0, last));
        const auto below = static_cast<int>(steps);
        const float share = steps - static_cast<float>(below);
        return Pair{{below, std::min(below + 1, last)}, {1 - share, share}};
    };
    const Pair x = around(place.x);
    const Pair y = around(place.y);
    const Pair z = around(place.z);
    QVector4D sum;
    for (int corner = 0; corner < 8; ++corner) {
        const QRgba64 voxel =
            voxels.colours[(x.indexes[corner / 4] * voxels.side + y.indexes[corner / 2 % 2]) * voxels.side +
                           z.indexes[corner % 2]];
        if (!voxel.isTransparent()) {
            sum += x.weights[corner / 4] * y.weights[corner / 2 % 2] * z.weights[corner % 2] / 65535 *
                   QVector4D(voxel.red(), voxel.green(), voxel.blue(), voxel.alpha());
        }
    }
    return sum;
}

} // namespace

QImage VolumeScene::render() const {
    QImage image(pixels, QImage::Format_ARGB32_Premultiplied);
    const auto weight = static_cast<float>(stride);
    for (int y = 0; y < pixels.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < pixels.width(); ++x) {
            const Vector3 origin = start + x * across + y * down;
            const auto depthsIn = [&](double Vector3::* axis) {
                return Interval::between((low.*axis - origin.*axis) / ahead.*axis,
                                         (high.*axis - origin.*axis) / ahead.*axis);
            };
            const Interval depths =
                depthsIn(&Vector3::x).clippedTo(depthsIn(&Vector3::y)).clippedTo(depthsIn(&Vector3::z));
            QVector4D colour;
            for (auto step = std::llround(std::ceil(std::min(depths.low, 1e9) / stride));
                 static_cast<double>(step) * stride < depths.high && colour.w() < 0.99F; ++step) {
                const QVector4D voxel = colourAt(*voxels, origin + static_cast<double>(step) * stride * ahead);
                colour += (1 - colour.w()) * weight / std::max(weight * voxel.w(), 1.0F) * voxel;
            }
            colour *= 255;
            line[x] = qRgba(qRound(colour.x()), qRound(colour.y()), qRound(colour.z()), qRound(colour.w()));
        }
    }
    return image;
}

} // namespace milliard
