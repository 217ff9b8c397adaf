#include "widgets/views/hand/plane_pane.h"

#include "widgets/drawing/strokes.h"

namespace milliard {

PlanePane::PlanePane(View& view, const Projection& projection, Direction across, std::optional<Direction> upwards)
    : Pane(projection), m_view(view), m_across(across), m_upwards(upwards.value_or(Direction::Y)),
      m_x(view.settings().axis(across).coordinate()),
      m_y(upwards ? std::optional(view.settings().axis(*upwards).coordinate()) : std::nullopt) {}

PlanePane::Reach PlanePane::reachAt(QPointF pixel) const {
    const bool isOnY = pixel.x() < area().left() && pixel.y() <= area().bottom();
    const bool isOnX = pixel.y() > area().bottom() && pixel.x() >= area().left();
    if (!isPlanar()) {
        return {!isOnY, isOnY};
    }
    return m_view.settings().density.hasEqualAspect ? Reach{true, true} : Reach{!isOnY, !isOnX};
}

void PlanePane::look(Reach reach, const Box& box) const {
    View::Ranges ranges;
    if (reach.x) {
        ranges[m_across] = box.x;
    }
    if (reach.y && (isPlanar() || m_view.settings().hasOneAxis())) {
        ranges[m_upwards] = box.y;
    }
    m_view.look(ranges);
}

void PlanePane::pull(const Pull& pull) const {
    const QPointF step = pull.to - pull.from;
    const Point held = placeAt(pull.anchor);
    const Point reached = placeAt(pull.anchor + step);
    const Box box = projection().viewport();
    Reach reach = reachAt(pull.anchor);
    if (pull.button != Qt::RightButton) {
        look(reach, {box.x.shifted(held.x - reached.x), box.y.shifted(held.y - reached.y)});
        return;
    }
    reach.y |= area().contains(pull.anchor);
    const bool isRigid = m_view.settings().density.hasEqualAspect;
    look(reach, {box.x.scaled(isRigid ? pull.zoom() : std::exp2(-step.x() / pixelsToDouble), held.x),
                 box.y.scaled(isRigid ? pull.zoom() : std::exp2(step.y() / pixelsToDouble), held.y)});
}

void PlanePane::zoom(QPointF pixel, double factor) const {
    const Reach reach = reachAt(pixel);
    const Box box{projection().viewport().x.scaled(factor, placeAt(pixel).x),
                  projection().viewport().y.scaled(factor, placeAt(pixel).y)};
    const auto canShow = [factor](Interval range) { return factor > 1 || viewable(range) == range; };
    look({reach.x && canShow(box.x), reach.y && canShow(box.y)}, box);
}

std::optional<QPointF> PlanePane::pixelOfRow(std::span<const double> coordinates) const {
    const double x = coordinates[static_cast<std::size_t>(m_across)];
    return isPlanar() ? projection().pixelOf({x, coordinates[static_cast<std::size_t>(m_upwards)]})
                      : QPointF(projection().pixelOf({x, 0}).x(), area().bottom() - 11);
}

std::optional<Pane::Search> PlanePane::searchAt(QPointF pixel) const {
    const Point size = projection().pixelSize();
    return isPlanar() ? std::optional(Search{{m_x, *m_y, placeAt(pixel), {pickReach * size.x, pickReach * size.y}}})
                      : std::nullopt;
}

std::optional<Region> PlanePane::adopted(const Region& region) const {
    if (region.isOnSky()) {
        return std::nullopt;
    }
    const bool isRange = region.shape() == Region::Shape::Range;
    if (region.x() == m_x && (isRange || region.y() == m_y)) {
        return region;
    }
    return !isRange && region.x() == m_y && region.y() == m_x ? std::optional(region.transposed()) : std::nullopt;
}

QList<QPolygonF> PlanePane::linesOf(const Region& region) const {
    if (region.shape() == Region::Shape::Range) {
        const auto xOf = [&](double x) { return std::clamp(projection().pixelOf({x, 0}).x(), -1e4, 1e5); };
        return {QRectF(QPointF(xOf(region.bounds().x.low), area().top() - 20),
                       QPointF(xOf(region.bounds().x.high), area().bottom() + 20))};
    }
    QPolygonF line = pixelsOf(region.outline(), projection());
    line << line.front();
    return {line};
}

Region PlanePane::spanned(Tool tool, Point from, Point to) const {
    if (!isPlanar()) {
        const Interval range = m_view.brushed(from.x, to.x);
        return Region::range(m_x, range.low, range.high);
    }
    return tool == Tool::Box ? Region::box(m_x, *m_y, from, to)
                             : Region::ellipse(m_x, *m_y, {(from.x + to.x) / 2, (from.y + to.y) / 2},
                                               {(to.x - from.x) / 2, (to.y - from.y) / 2});
}

Region PlanePane::tidied(const Region& region) const {
    if (m_view.settings().hasOneAxis()) {
        return Region::range(region.x(), m_view.snapped(region.bounds().x.low), m_view.snapped(region.bounds().x.high));
    }
    const Point pixel = projection().pixelSize();
    return region.rounded({pixel.x / 2, pixel.y / 2});
}

} // namespace milliard
