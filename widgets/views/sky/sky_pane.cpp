#include "widgets/views/sky/sky_pane.h"

#include <numbers>

namespace milliard {

void SkyPane::go(const Pose& pose) const {
    m_session.navigate(m_view, [&](Navigation& navigation) { navigation.setPose(m_view, pose); });
}

void SkyPane::pull(const Pull& pull) const {
    pull.button == Qt::RightButton ? zoom(pull.anchor, pull.zoom()) : go(m_window.moved(pull.from, pull.to, 1));
}

void SkyPane::zoom(QPointF pixel, double factor) const {
    const Pose whole = SkyWindow::whole(m_window.settings, area().size(), unitVector(m_window.pose.centre));
    const double field = std::max(m_window.pose.field * factor, Pose::narrowestField);
    // There is nothing beyond the whole sky, so zooming out ends with it in the middle.
    go(field >= whole.field && factor > 1 ? whole : m_window.moved(pixel, pixel, field / m_window.pose.field));
}

std::optional<QPointF> SkyPane::pixelOf(Point place) const {
    return isOnSky(onSky(place)) ? m_window.pixelOf(unitVector(onSky(place))) : std::nullopt;
}

std::optional<Pane::Search> SkyPane::searchAt(QPointF pixel) const {
    const Point place = placeAt(pixel);
    const double reach = pickReach * m_window.degreesPerPixel();
    const Expression distance = Expression::call(
        "separation", {m_longitude, m_latitude, Expression::literal(place.x), Expression::literal(place.y)});
    const NearestRequest request{distance, Expression::literal(0.0), {0, 0}, {reach, 1}};
    return Search{request, Region::cone(m_longitude, m_latitude, place, reach).condition()};
}

std::optional<Region> SkyPane::adopted(const Region& region) const {
    return region.isOnSky() && region.x() == m_longitude && region.y() == m_latitude ? std::optional(region)
                                                                                     : std::nullopt;
}

QList<QPolygonF> SkyPane::linesOf(const Region& region) const {
    std::vector<SkyPosition> path = onSky(region.outline());
    path.push_back(path.front());
    return m_window.linesAlong(path);
}

Region SkyPane::spanned(Tool tool, Point from, Point to) const {
    const std::optional<QPointF> first = pixelOf(from);
    const std::optional<QPointF> last = pixelOf(to);
    if (tool != Tool::Box || !first || !last) {
        return Region::cone(m_longitude, m_latitude, from, separation(onSky(from), onSky(to)));
    }
    // The sides of a large box are no great circles.
    const QPolygonF corners(QRectF(*first, *last));
    const int pieces = std::clamp(qRound(QLineF(*first, *last).length() * m_window.degreesPerPixel() / 4), 1, 24);
    std::vector<Point> vertices;
    for (int side = 0; side < 4; ++side) {
        for (int piece = 0; piece < pieces; ++piece) {
            vertices.push_back(
                placeAt(QLineF(corners[side], corners[side + 1]).pointAt(static_cast<double>(piece) / pieces)));
        }
    }
    return polygon(std::move(vertices));
}

Region SkyPane::tidied(const Region& region) const {
    return region.rounded({m_window.degreesPerPixel() / 4, m_window.degreesPerPixel() / 4});
}

// A polygon holds the smaller part of the sky, but a lasso on a flat chart may go round the larger.
Selection SkyPane::selectionOf(const Region& region) const {
    const std::vector<Point> outline = region.shape() == Region::Shape::SkyPolygon && !m_window.chart.isGlobe()
                                           ? region.outline()
                                           : std::vector<Point>();
    const Point limb = m_window.chart.limb();
    double twiceArea = 0;
    for (std::size_t index = 0; index < outline.size(); ++index) {
        const Point from = *m_window.chart.pointOf(unitVector(onSky(outline[index])));
        const Point to = *m_window.chart.pointOf(unitVector(onSky(outline[(index + 1) % outline.size()])));
        if (std::abs(to.x - from.x) > limb.x) {
            // The great circle goes round the back, across the seam.
            return Selection(region);
        }
        twiceArea += from.x * to.y - to.x * from.y;
    }
    return Selection(std::abs(twiceArea) > std::numbers::pi * limb.x * limb.y
                         ? Expression::call("not", {region.condition()})
                         : region.condition());
}

} // namespace milliard
