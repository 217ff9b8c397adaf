#include "widgets/drawing/strokes.h"

#include <cmath>

namespace milliard {
namespace {

/// Of each run of points within a third of a pixel's column, only its ends and its extremes show.
QPolygonF thinned(const QPolygonF& line) {
    if (line.size() < 2000) {
        return line;
    }
    QPolygonF kept;
    for (auto first = line.begin(); first != line.end();) {
        const auto end = std::find_if(first + 1, line.end(), [&](QPointF point) {
            return !(std::abs(point.x() - first->x()) < 0.33) || std::isnan(point.y() + first->y());
        });
        if (end - first > 4) {
            const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &QPointF::y);
            kept << *first << *std::min(lowest, highest) << *std::max(lowest, highest) << *(end - 1);
        } else {
            std::copy(first, end, std::back_inserter(kept));
        }
        first = end;
    }
    return kept;
}

} // namespace

QList<QPolygonF> partsWithin(const QPolygonF& line, const QRectF& area) {
    const auto sharesIn = [](Interval range, double start, double step) {
        return step != 0               ? Interval::between((range.low - start) / step, (range.high - start) / step)
               : range.contains(start) ? Interval{0, 1}
                                       : Interval{1, 0};
    };
    QList<QPolygonF> parts;
    bool goesOn = false;
    for (qsizetype index = 1; index < line.size(); ++index) {
        const QLineF edge(line[index - 1], line[index]);
        const Interval shares = sharesIn({area.left(), area.right()}, edge.x1(), edge.dx())
                                    .clippedTo(sharesIn({area.top(), area.bottom()}, edge.y1(), edge.dy()))
                                    .clippedTo({0, 1});
        const bool isSeen = std::isfinite(edge.dx() + edge.dy()) && !shares.isEmpty();
        if (isSeen) {
            if (!goesOn) {
                parts << QPolygonF({edge.pointAt(shares.low)});
            }
            parts.back() << edge.pointAt(shares.high);
        }
        goesOn = isSeen && shares.high == 1;
    }
    return parts;
}

QPolygonF pixelsOf(std::span<const Point> line, const Projection& projection) {
    QPolygonF pixels;
    for (const Point point : line) {
        pixels << projection.pixelOf(point);
    }
    return pixels;
}

void paintLines(QPainter& painter, const QList<QPolygonF>& lines, const QColor& colour, double width,
                const Inks& inks) {
    const QRectF area = painter.clipBoundingRect().adjusted(-4, -4, 4, 4);
    QList<QPolygonF> parts;
    bool isIntricate = false;
    for (const QPolygonF& line : lines) {
        parts << partsWithin(thinned(line), area);
        isIntricate = isIntricate || line.size() > 400;
    }
    painter.setBrush(Qt::NoBrush);
    for (const auto& [ink, thickness] :
         {std::pair(translucent(inks.paper, std::min(0.55 * width, 0.8)), width + 1.8), std::pair(colour, width)}) {
        // Round joins are arcs, which cost many times what the edges between them do.
        painter.setPen(QPen(ink, thickness, Qt::SolidLine, Qt::RoundCap, isIntricate ? Qt::BevelJoin : Qt::RoundJoin));
        for (const QPolygonF& part : std::as_const(parts)) {
            // The time that a wide line takes grows faster than its length.
            constexpr qsizetype piece = 64;
            for (qsizetype first = 0; first + 1 < part.size(); first += piece) {
                painter.drawPolyline(&part[first], static_cast<int>(std::min(piece + 1, part.size() - first)));
            }
        }
    }
}

QList<QPolygonF> arrowBetween(QPointF tail, QPointF tip) {
    const double length = QLineF(tail, tip).length();
    const QPointF back = (tail - tip) * std::min(0.4, 4.5 / std::max(length, 1e-9));
    const QPointF side = 0.5 * QPointF(-back.y(), back.x());
    return {QPolygonF({tail, tip}), QPolygonF({tip + back + side, tip, tip + back - side})};
}

} // namespace milliard
