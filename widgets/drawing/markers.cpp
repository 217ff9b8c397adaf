#include "widgets/drawing/markers.h"

#include <QPaintEngine>
#include <cmath>
#include <map>

namespace milliard {
namespace {

void paintMarker(QPainter& painter, QPointF centre, const Markers::Marker& marker, bool isRing) {
    painter.setPen(isRing ? QPen(QColor(marker.colour), 1.1) : QPen(Qt::NoPen));
    painter.setBrush(isRing ? QBrush() : QBrush(QColor(marker.colour)));
    painter.drawEllipse(centre, marker.radius, marker.radius);
}

QImage stampOf(const Markers::Marker& marker, bool isRing, double pixelRatio) {
    const int side = 2 * static_cast<int>(std::ceil((marker.radius + (isRing ? 1 : 0)) * pixelRatio)) + 1;
    QImage image(side, side, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    image.setDevicePixelRatio(pixelRatio);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    paintMarker(painter, QPointF(0.5, 0.5) * side / pixelRatio, marker, isRing);
    painter.end();
    return image;
}

} // namespace

void Markers::paint(QPainter& painter, const Projection& projection) const {
    // Stamping an image is many times faster than filling a smooth circle.
    std::map<std::pair<QRgb, int>, QImage> stamps;
    const bool mayStamp = painter.paintEngine()->type() == QPaintEngine::Raster;
    const double pixelRatio = painter.device()->devicePixelRatioF();
    for (const Marker& marker : each) {
        const QPointF centre = projection.pixelOf(marker.place);
        if (!std::isfinite(centre.x() + centre.y()) ||
            !projection.area.adjusted(-marker.radius, -marker.radius, marker.radius, marker.radius).contains(centre)) {
            continue;
        }
        if (!mayStamp) {
            paintMarker(painter, centre, marker, areRings);
            continue;
        }
        QImage& stamp = stamps[{marker.colour, qRound(4 * marker.radius)}];
        if (stamp.isNull()) {
            stamp = stampOf(marker, areRings, pixelRatio);
        }
        painter.drawImage(centre - QPointF(0.5, 0.5) * stamp.width() / pixelRatio, stamp);
    }
}

} // namespace milliard
