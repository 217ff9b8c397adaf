#pragma once

#include "widgets/drawing/projection.h"
#include "widgets/look/theme.h"

#include <QPainter>
#include <span>

namespace milliard {

// Lines over data, in pixels.

/// What lies in `area` of a line, which also breaks at any point that is not finite. At a deep zoom, Qt would take
/// tenths of a second over the rest.
QList<QPolygonF> partsWithin(const QPolygonF& line, const QRectF& area);
QPolygonF pixelsOf(std::span<const Point> line, const Projection& projection);

/// With a rim of the paper's colour, so that they show on any background.
void paintLines(QPainter& painter, const QList<QPolygonF>& lines, const QColor& colour, double width, const Inks& inks);
/// Its shaft and its head.
QList<QPolygonF> arrowBetween(QPointF tail, QPointF tip);

} // namespace milliard
