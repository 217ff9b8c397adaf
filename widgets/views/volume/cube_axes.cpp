#include "widgets/views/volume/cube_axes.h"

#include <QPainter>

namespace milliard {
namespace {

constexpr std::array<Point, 4> corners{{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}};

Vector3 pointIn(std::size_t axis, double along, Point across) {
    Vector3 point;
    point.*Camera::components.at(axis) = along;
    point.*Camera::components.at((axis + 1) % 3) = across.x;
    point.*Camera::components.at((axis + 2) % 3) = across.y;
    return point;
}

} // namespace

QPolygonF CubeAxes::sectionAt(std::size_t axis, double place) const {
    QPolygonF square;
    for (const Point corner : corners) {
        square << m_camera.pixelOf(pointIn(axis, place, corner));
    }
    return square;
}

QPointF CubeAxes::outwardsFrom(Direction direction) const {
    const auto axis = static_cast<std::size_t>(direction);
    const QLineF along(sectionAt(axis, -0.5)[0], sectionAt(axis, 0.5)[0]);
    const QPointF normal = along.length() > 1e-6 ? QPointF(along.dy(), -along.dx()) / along.length() : QPointF(0, 1);
    // Below the cube, or else left of it.
    return normal.y() - 1e-3 * normal.x() > 0 ? normal : -normal;
}

QLineF CubeAxes::edgeOf(Direction direction) const {
    const auto axis = static_cast<std::size_t>(direction);
    const QPolygonF starts = sectionAt(axis, -0.5);
    const auto outermost =
        std::ranges::max_element(starts, {}, std::bind_front(QPointF::dotProduct, outwardsFrom(direction)));
    return {*outermost, sectionAt(axis, 0.5)[outermost - starts.begin()]};
}

QPointF CubeAxes::pixelOn(Direction direction, double coordinate) const {
    return edgeOf(direction).pointAt(
        std::clamp(m_camera.ranges.at(static_cast<std::size_t>(direction)).fractionOf(coordinate), 0.0, 1.0));
}

void CubeAxes::paintWalls(QPainter& painter, const Inks& inks) const {
    painter.setPen(QPen(inks.rule, 0.9));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        painter.setBrush(mixed(inks.paper, inks.text, axis == 2 ? 0.035 : 0.012));
        painter.drawPolygon(sectionAt(axis, m_camera.towardsEye.*Camera::components.at(axis) > 0 ? -0.5 : 0.5));
    }
}

void CubeAxes::paintAxis(QPainter& painter, Direction direction, const PlotCanvas::AxisLook& look,
                         const Inks& inks) const {
    const QLineF edge = edgeOf(direction);
    // An axis that points at the eye has no room for labels.
    if (edge.length() < 30) {
        return;
    }
    painter.save();
    const QFont titleFont = painter.font();
    const QPointF outwards = outwardsFrom(direction);
    const auto halfAcross = [&](QSizeF size) {
        return (std::abs(outwards.x()) * size.width() + std::abs(outwards.y()) * size.height()) / 2;
    };
    painter.setFont(smallFont(titleFont));
    painter.setPen(QPen(inks.faint, 0.9));
    painter.drawLine(edge);
    double widest = 0;
    for (qsizetype index = 0; index < look.ticks.places.size(); ++index) {
        const QPointF foot = pixelOn(direction, look.ticks.places[index]);
        QRectF place(QPointF(), QFontMetricsF(painter.font()).size(0, look.ticks.labels[index]));
        place.moveCenter(foot + (6 + halfAcross(place.size())) * outwards);
        widest = std::max(widest, 2 * halfAcross(place.size()));
        painter.drawLine(foot, foot + 4 * outwards);
        // At its ends it would run into the next axis's labels.
        if (std::min(QLineF(foot, edge.p1()).length(), QLineF(foot, edge.p2()).length()) > 9) {
            painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, look.ticks.labels[index]);
        }
    }

    painter.setFont(titleFont);
    painter.setPen(inks.text);
    const int line = painter.fontMetrics().height();
    painter.translate(edge.center() + (8 + widest + line / 2.0) * outwards);
    painter.rotate(std::remainder(-edge.angle() + 1e-3, 180));
    const QString title = painter.fontMetrics().elidedText((look.title + "  " + look.ticks.remainder).trimmed(),
                                                           Qt::ElideMiddle, std::max(qRound(edge.length()), 8 * line));
    painter.drawText(QRectF(-1, -1, 2, 2), Qt::AlignCenter | Qt::TextDontClip, title);
    painter.restore();
}

void CubeAxes::paintSlab(QPainter& painter, const Slab& slab, bool withHandles, const Inks& inks) const {
    const auto axis = static_cast<std::size_t>(slab.direction);
    for (const double end : {slab.range.low, slab.range.high}) {
        painter.setPen(QPen(translucent(mixed(inks.accent, inks.text, 0.25), 0.8), 1));
        painter.setBrush(translucent(inks.accent, 0.04));
        painter.drawPolygon(sectionAt(axis, std::clamp(m_camera.ranges.at(axis).fractionOf(end) - 0.5, -0.5, 0.5)));
        if (withHandles) {
            painter.setPen(QPen(inks.paper, 1));
            painter.setBrush(mixed(inks.accent, inks.text, 0.25));
            painter.drawEllipse(pixelOn(slab.direction, end), 4.5, 4.5);
        }
    }
}

} // namespace milliard
