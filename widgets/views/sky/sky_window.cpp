#include "widgets/views/sky/sky_window.h"

#include "widgets/drawing/strokes.h"

namespace milliard {

SkyWindow::SkyWindow(const SkySettings& sky, const Pose& seenFrom, const QRectF& area)
    : settings(sky), pose(seenFrom), chart(sky.projection, sky.given, sky.shown, unitVector(pose.centre)) {
    const Point centre = chart.isGlobe() ? Point() : *chart.pointOf(unitVector(pose.centre));
    const Point half{pose.field / 2 * area.width() / area.height(), pose.field / 2};
    projection = {area, {centre.x - half.x, centre.x + half.x}, {centre.y - half.y, centre.y + half.y}};
}

Pose SkyWindow::whole(const SkySettings& sky, const QSizeF& pixels, std::optional<Vector3> facing) {
    const Vector3 origin = Rotation::between(sky.shown, sky.given)({1, 0, 0});
    const SkyChart chart(sky.projection, sky.given, sky.shown, origin);
    // A flat chart's latitudes are written beside it.
    const double width = std::max(pixels.width() - (chart.isGlobe() ? 0 : 56), pixels.width() / 2);
    return {skyPosition(chart.isGlobe() ? facing.value_or(origin) : origin),
            2.04 * std::max(chart.limb().y, chart.limb().x * pixels.height() / width)};
}

Pose SkyWindow::over(const SkySettings& sky, const QSizeF& pixels, const Cap& cap) {
    const Pose all = whole(sky, pixels, cap.centre);
    const SkyWindow window(sky, {skyPosition(cap.centre), 1}, {QPointF(), pixels});
    // A flat chart shears the cap, so its rim is measured.
    double field = 0;
    for (int bearing = 0; bearing < 360 && cap.radius < 1; bearing += 15) {
        const Point rim = *window.chart.pointOf(unitVector(reached(window.pose.centre, bearing, cap.radius / degree)));
        field = std::max({field, 2 * std::abs(rim.y - window.projection.upwards.centre()),
                          2 * std::abs(rim.x - window.projection.across.centre()) * pixels.height() / pixels.width()});
    }
    return field > 0 && field < 0.8 * all.field ? Pose{window.pose.centre, field} : all;
}

std::optional<QPointF> SkyWindow::pixelOf(const Vector3& direction) const {
    const std::optional<Point> point = chart.pointOf(direction);
    return point ? std::optional(projection.pixelOf(*point)) : std::nullopt;
}

bool SkyWindow::shows(const Vector3& direction) const {
    const std::optional<Point> point = chart.pointOf(direction);
    return point && projection.viewport().contains(*point);
}

bool SkyWindow::isFilled() const {
    const auto furthest = [](Interval range) { return std::max(-range.low, range.high); };
    return chart.directionAt({furthest(projection.across), furthest(projection.upwards)}).has_value();
}

QList<QPolygonF> SkyWindow::linesAlong(std::span<const SkyPosition> path) const {
    QList<QPolygonF> lines;
    for (const std::vector<Point>& line : chart.trace(path, projection.viewport(), 0.2 * degreesPerPixel())) {
        lines << pixelsOf(line, projection);
    }
    return lines;
}

Pose SkyWindow::moved(QPointF from, QPointF to, double factor) const {
    const Point held = projection.pointAt(from);
    const QPointF offset = (to - projection.area.center()) * degreesPerPixel() * factor;
    const auto centreFor = [&](const SkyChart& on, Point point) {
        return *on.directionAt(on.withinLimb({point.x - offset.x(), point.y + offset.y()}));
    };
    Vector3 centre = centreFor(chart, held);

    // A globe has a new chart after each turn. Near its limb or a pole no turn may fit, and the first guess stays.
    const std::optional<Vector3> direction = chart.isGlobe() ? chart.directionAt(held) : std::nullopt;
    double miss = QLineF(from, to).length() * degreesPerPixel() + std::abs(1 - factor) * pose.field;
    Vector3 next = centre;
    for (int round = 0; direction && round < 6; ++round) {
        const SkyChart turned(settings.projection, settings.given, settings.shown, next);
        const std::optional<Point> point = turned.pointOf(*direction);
        const double nextMiss = point ? std::hypot(point->x - offset.x(), point->y + offset.y()) : HUGE_VAL;
        if (nextMiss >= miss) {
            break;
        }
        miss = nextMiss;
        centre = std::exchange(next, centreFor(turned, *point));
    }
    return {skyPosition(centre), pose.field * factor};
}

} // namespace milliard
