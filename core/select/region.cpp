#include "core/select/region.h"

#include "core/geometry/polygon.h"

#include <array>
#include <cmath>
#include <numbers>

namespace milliard {
namespace {

/// Whole numbers are written as integers, which also compares them exactly with integer columns.
Expression number(double value) {
    const bool isWhole = std::abs(value) < 0x1p53 && value == std::floor(value);
    return isWhole ? Expression::literal(static_cast<std::int64_t>(value)) : Expression::literal(value);
}

/// The values of the given expressions, if all are finite literal numbers.
template <class... Expressions>
std::optional<std::array<double, sizeof...(Expressions)>> numbersIn(const Expressions&... expressions) {
    const std::array values{toDouble(expressions.value())...};
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); }) ? std::optional(values)
                                                                                          : std::nullopt;
}

double roundedTo(double value, double resolution) {
    const double decimals = -std::floor(std::log10(resolution));
    const double unit = std::pow(10.0, std::abs(decimals));
    const double result = decimals > 0 ? std::round(value * unit) / unit : std::round(value / unit) * unit;
    return std::isfinite(result) ? result : value;
}

std::vector<Point> cornersOf(const Box& box) {
    return {{box.x.low, box.y.low}, {box.x.high, box.y.low}, {box.x.high, box.y.high}, {box.x.low, box.y.high}};
}

} // namespace

Region::Region(Shape shape, Expression x, Expression y, std::vector<Point> points)
    : m_shape(shape), m_x(std::move(x)), m_y(std::move(y)), m_points(std::move(points)) {}

Region Region::polygon(Expression x, Expression y, std::vector<Point> vertices) {
    return {Shape::Polygon, std::move(x), std::move(y), std::move(vertices)};
}

Region Region::box(Expression x, Expression y, Point corner, Point opposite) {
    const Box box = boundsOf(std::array{corner, opposite});
    return {Shape::Box, std::move(x), std::move(y), {{box.x.low, box.y.low}, {box.x.high, box.y.high}}};
}

Region Region::ellipse(Expression x, Expression y, Point centre, Point radii) {
    return {Shape::Ellipse, std::move(x), std::move(y), {centre, {std::abs(radii.x), std::abs(radii.y)}}};
}

Region Region::range(Expression x, double end, double otherEnd) {
    return {Shape::Range, std::move(x), {}, {{std::min(end, otherEnd), 0}, {std::max(end, otherEnd), 0}}};
}

Region Region::skyPolygon(Expression longitude, Expression latitude, std::vector<Point> vertices) {
    return {Shape::SkyPolygon, std::move(longitude), std::move(latitude), std::move(vertices)};
}

Region Region::cone(Expression longitude, Expression latitude, Point centre, double radius) {
    return {Shape::Cone, std::move(longitude), std::move(latitude), {centre, {radius, radius}}};
}

Expression Region::condition() const {
    const auto call = Expression::call;
    if (m_shape == Shape::Polygon || m_shape == Shape::SkyPolygon) {
        std::vector<double> coordinates;
        for (const Point vertex : m_points) {
            coordinates.insert(coordinates.end(), {vertex.x, vertex.y});
        }
        return call(isOnSky() ? "in_sky_polygon" : "in_polygon", {m_x, m_y, Expression::list(std::move(coordinates))});
    }
    const Point a = m_points[0];
    const Point b = m_points[1];
    if (m_shape == Shape::Cone) {
        return call("<=", {call("separation", {m_x, m_y, number(a.x), number(a.y)}), number(b.x)});
    }
    if (m_shape == Shape::Box) {
        return call("and",
                    {call("from", {m_x, number(a.x), number(b.x)}), call("from", {m_y, number(a.y), number(b.y)})});
    }
    if (m_shape == Shape::Ellipse) {
        return call("in_ellipse", {m_x, m_y, number(a.x), number(a.y), number(b.x), number(b.y)});
    }
    return call("and", {call(">=", {m_x, number(a.x)}), call("<", {m_x, number(b.x)})});
}

std::optional<Region> Region::recognise(const Expression& condition) {
    const std::vector<Expression>& parts = condition.arguments();
    const bool isSkyPolygon = condition.isCallOf("in_sky_polygon", 3);
    if ((isSkyPolygon || condition.isCallOf("in_polygon", 3)) && parts[2].numbers().size() >= 6 &&
        parts[2].numbers().size() % 2 == 0) {
        std::vector<Point> vertices;
        for (std::size_t index = 0; index + 1 < parts[2].numbers().size(); index += 2) {
            vertices.push_back({parts[2].numbers()[index], parts[2].numbers()[index + 1]});
        }
        return (isSkyPolygon ? skyPolygon : polygon)(parts[0], parts[1], std::move(vertices));
    }
    if ((condition.isCallOf("<=", 2) || condition.isCallOf("<", 2)) && parts[0].isCallOf("separation", 4)) {
        const std::vector<Expression>& angles = parts[0].arguments();
        if (const auto n = numbersIn(angles[2], angles[3], parts[1]); n && std::abs((*n)[1]) <= 90 && (*n)[2] >= 0) {
            return cone(angles[0], angles[1], {(*n)[0], (*n)[1]}, (*n)[2]);
        }
    }
    if (condition.isCallOf("in_ellipse", 6)) {
        if (const auto n = numbersIn(parts[2], parts[3], parts[4], parts[5])) {
            return ellipse(parts[0], parts[1], {(*n)[0], (*n)[1]}, {(*n)[2], (*n)[3]});
        }
    }
    if (!condition.isCallOf("and", 2)) {
        return std::nullopt;
    }
    const std::vector<Expression>& left = parts[0].arguments();
    const std::vector<Expression>& right = parts[1].arguments();
    if (parts[0].isCallOf("from", 3) && parts[1].isCallOf("from", 3)) {
        if (const auto n = numbersIn(left[1], right[1], left[2], right[2]);
            n && (*n)[0] <= (*n)[2] && (*n)[1] <= (*n)[3]) {
            return box(left[0], right[0], {(*n)[0], (*n)[1]}, {(*n)[2], (*n)[3]});
        }
    }
    if (parts[0].isCallOf(">=", 2) && parts[1].isCallOf("<", 2) && left[0] == right[0]) {
        if (const auto n = numbersIn(left[1], right[1]); n && (*n)[0] <= (*n)[1]) {
            return range(left[0], (*n)[0], (*n)[1]);
        }
    }
    return std::nullopt;
}

Box Region::bounds() const {
    if (m_shape != Shape::Ellipse) {
        return boundsOf(m_points);
    }
    const Point centre = m_points[0];
    const Point radii = m_points[1];
    return {{centre.x - radii.x, centre.x + radii.x}, {centre.y - radii.y, centre.y + radii.y}};
}

std::vector<Point> Region::outline() const {
    if (m_shape != Shape::Ellipse && m_shape != Shape::Cone) {
        return m_shape == Shape::Polygon || isOnSky() ? m_points : cornersOf(bounds());
    }
    constexpr int steps = 180;
    std::vector<Point> outline(steps);
    for (int step = 0; step < steps; ++step) {
        const double angle = 360.0 * step / steps;
        outline[step] = isOnSky() ? asPoint(reached(skyCentre(), angle, m_points[1].x))
                                  : Point{m_points[0].x + m_points[1].x * std::cos(angle * degree),
                                          m_points[0].y + m_points[1].y * std::sin(angle * degree)};
    }
    return outline;
}

SkyPosition Region::skyCentre() const {
    Vector3 sum;
    for (const Point point : std::span(m_points).first(m_shape == Shape::Cone ? 1 : m_points.size())) {
        sum = sum + unitVector(onSky(point));
    }
    return skyPosition(sum);
}

bool Region::hasVertexHandles() const {
    constexpr std::size_t mostVertexHandles = 16;
    return m_shape == Shape::Range ||
           ((m_shape == Shape::Polygon || m_shape == Shape::SkyPolygon) && m_points.size() <= mostVertexHandles);
}

std::vector<Point> Region::handles() const {
    if (hasVertexHandles() || !isOnSky()) {
        return hasVertexHandles() ? m_points : cornersOf(bounds());
    }
    const std::vector<Point> all = outline();
    return {all[0], all[all.size() / 4], all[all.size() / 2], all[3 * all.size() / 4]};
}

Region Region::dragged(Point from, Point to) const {
    Region moved = *this;
    const bool hasRadii = m_shape == Shape::Ellipse || m_shape == Shape::Cone;
    for (Point& point : std::span(moved.m_points).first(hasRadii ? 1 : m_points.size())) {
        point = isOnSky() ? asPoint(carried(onSky(point), onSky(from), onSky(to)))
                          : Point{point.x + (to.x - from.x), point.y + (to.y - from.y)};
    }
    return moved;
}

Region Region::withHandleAt(std::size_t handle, Point place) const {
    if (m_shape == Shape::Range) {
        return range(m_x, m_points[1 - handle].x, place.x);
    }
    Region changed = *this;
    if (hasVertexHandles()) {
        changed.m_points[handle] = place;
        return changed;
    }
    const Point grabbed = handles()[handle];
    if (isOnSky()) {
        const SkyPosition centre = skyCentre();
        const double distance = separation(centre, onSky(place));
        if (m_shape == Shape::Cone) {
            return cone(m_x, m_y, m_points[0], distance);
        }
        const double growth = distance / std::max(separation(centre, onSky(grabbed)), 1e-12);
        for (Point& point : changed.m_points) {
            point = asPoint(reached(centre, bearingOf(centre, onSky(point)),
                                    std::min(growth * separation(centre, onSky(point)), 179.0)));
        }
        return changed;
    }
    const Point anchor = handles()[(handle + 2) % 4];
    if (m_shape == Shape::Box) {
        return box(m_x, m_y, anchor, place);
    }
    if (m_shape == Shape::Ellipse) {
        const Point radii{(place.x - anchor.x) / 2, (place.y - anchor.y) / 2};
        return ellipse(m_x, m_y, {anchor.x + radii.x, anchor.y + radii.y}, radii);
    }
    const auto stretched = [](double value, double fixed, double from, double to) {
        return from == fixed ? value : Interval{fixed, to}.at(Interval{fixed, from}.fractionOf(value));
    };
    for (Point& point : changed.m_points) {
        point = {stretched(point.x, anchor.x, grabbed.x, place.x), stretched(point.y, anchor.y, grabbed.y, place.y)};
    }
    return changed;
}

Region Region::transposed() const {
    Region swapped(m_shape, m_y, m_x, m_points);
    for (Point& point : swapped.m_points) {
        std::swap(point.x, point.y);
    }
    return swapped;
}

Region Region::rounded(Point resolution) const {
    Region tidy = *this;
    for (Point& point : tidy.m_points) {
        point = {roundedTo(point.x, resolution.x), roundedTo(point.y, resolution.y)};
    }
    return tidy;
}

std::vector<SkyPosition> onSky(std::span<const Point> points) {
    std::vector<SkyPosition> positions(points.size());
    std::ranges::transform(points, positions.begin(), [](Point point) { return onSky(point); });
    return positions;
}

Expression clampedLog(const Expression& value) {
    return Expression::call("log10", {Expression::call("max", {value, Expression::literal(0.0)})});
}

} // namespace milliard
