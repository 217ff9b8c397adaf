#include "widgets/drawing/density_scene.h"

#include <cmath>

namespace milliard {
namespace {

/// For each pixel along one axis, the bin under its centre or -1.
std::vector<int> binsAlong(int pixels, double corner, double step, int bins) {
    std::vector<int> found(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const double bin = std::floor(corner + (pixel + 0.5) * step);
        found[pixel] = bin >= 0 && bin < bins ? static_cast<int>(bin) : -1;
    }
    return found;
}

} // namespace

QRect DensityScene::deviceArea(double pixelRatio) const {
    return QRectF(projection.area.topLeft() * pixelRatio, projection.area.size() * pixelRatio).toRect();
}

DensityScene::Sampling DensityScene::samplingOf(const Cells& cells, QSize devicePixels) const {
    const Point binSize{cells.extent.x.size() / cells.columns, cells.extent.y.size() / cells.rows};
    return {{(projection.across.low - cells.extent.x.low) / binSize.x,
             (projection.upwards.low - cells.extent.y.low) / binSize.y},
            {projection.across.size() / devicePixels.width() / binSize.x,
             projection.upwards.size() / devicePixels.height() / binSize.y}};
}

QImage DensityScene::render(double pixelRatio) const {
    QImage image(deviceArea(pixelRatio).size(), QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(background);
    const QRgb paperColour = paper.rgb();
    for (const DensityLayer& layer : layers) {
        const Cells& cells = *layer.cells;
        const Sampling sampling = samplingOf(cells, image.size());
        const std::vector<int> columns = binsAlong(image.width(), sampling.corner.x, sampling.step.x, cells.columns);
        const std::vector<int> rows = binsAlong(image.height(), sampling.corner.y, sampling.step.y, cells.rows);
        for (int y = 0; y < image.height(); ++y) {
            auto* line = reinterpret_cast<QRgb*>(image.scanLine(image.height() - 1 - y));
            for (int x = 0; x < image.width() && rows[y] >= 0; ++x) {
                if (columns[x] < 0) {
                    continue;
                }
                const float value = cells.values[static_cast<std::size_t>(columns[x]) * cells.rows + rows[y]];
                if (value > Cells::empty) {
                    line[x] = layer.scale.colourOf(cells.origin + value);
                } else if (layer.isOpaque && value != Cells::absent) {
                    line[x] = paperColour;
                }
            }
        }
    }
    return image;
}

} // namespace milliard
