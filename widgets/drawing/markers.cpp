#include "widgets/drawing/markers.h"

#include <QHash>
#include <QImage>

#include <cmath>

namespace milliard {
namespace {

QImage disc(QRgb colour, double radius, double pixelRatio) {
    const int side = 2 * static_cast<int>(std::ceil(radius * pixelRatio)) + 1;
    QImage image(side, side, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(colour));
    painter.drawEllipse(QRectF(image.rect()).center(), radius * pixelRatio, radius * pixelRatio);
    painter.end();
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

} // namespace

void Markers::paint(QPainter& painter, const Projection& projection) const {
    // Stamping an image is many times faster than filling a smooth circle.
    QHash<QRgb, QImage> stamps;
    const double pixelRatio = painter.device()->devicePixelRatioF();
    const QRectF reach = projection.area.adjusted(-radius, -radius, radius, radius);
    for (const Marker& marker : each) {
        if (const QPointF centre = projection.pixelOf(marker.place); reach.contains(centre)) {
            QImage& stamp = stamps[marker.colour];
            if (stamp.isNull()) {
                stamp = disc(marker.colour, radius, pixelRatio);
            }
            painter.drawImage(centre - QPointF(0.5, 0.5) * stamp.width() / pixelRatio, stamp);
        }
    }
}

} // namespace milliard
