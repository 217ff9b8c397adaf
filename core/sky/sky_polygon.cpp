#include "core/sky/sky_polygon.h"

#include "core/base/error.h"
#include "core/sky/healpix.h"

#include <algorithm>

namespace milliard {
namespace {

std::vector<Vector3> directionsOf(std::span<const SkyPosition> positions) {
    std::vector<Vector3> directions(positions.size());
    std::ranges::transform(positions, directions.begin(), unitVector);
    return directions;
}

double reachFrom(const Vector3& centre, std::span<const Vector3> outline) {
    return angleBetween(centre, std::ranges::min(outline, {}, [&](const Vector3& v) { return dot(v, centre); }));
}

/// Of the side that does not hold the point opposite `centre`.
double areaOf(std::span<const Vector3> outline, const Vector3& centre) {
    double area = 0;
    for (std::size_t index = 0; index < outline.size(); ++index) {
        const Vector3& a = outline[index];
        const Vector3& b = outline[(index + 1) % outline.size()];
        area += 2 * std::atan2(dot(centre, cross(a, b)), 1 + dot(centre, a) + dot(a, b) + dot(b, centre));
    }
    return std::abs(area);
}

/// In steps of 0.05°, whose chords stay within 0.1″ of their arcs, unless that takes too many.
std::vector<SkyPosition> finely(std::span<const SkyPosition> vertices) {
    constexpr double mostSteps = 40'000;
    double perimeter = 0;
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        perimeter += separation(vertices[index], vertices[(index + 1) % vertices.size()]);
    }
    return alongGreatCircles(vertices, std::max(0.05, perimeter / mostSteps));
}

} // namespace

SkyPolygon::SkyPolygon(std::span<const SkyPosition> vertices)
    : m_chart(chartFor(vertices)), m_polygon(projected(vertices)) {}

SkyPolygon::Chart SkyPolygon::chartFor(std::span<const SkyPosition> vertices) {
    if (vertices.size() < 3 || !std::ranges::all_of(vertices, isOnSky)) {
        fail("a polygon on the sky needs at least three vertices, with latitudes from -90 to 90");
    }
    const std::vector<Vector3> corners = directionsOf(vertices);
    Vector3 sum;
    for (const Vector3& corner : corners) {
        sum = sum + corner;
    }
    // Great circles are straight on a gnomonic chart, but that shows less than a hemisphere.
    if (const Vector3 centre = normalised(sum); length(sum) > 0.1 && reachFrom(centre, corners) < 70 * degree) {
        return {centre, tangentPlane(centre), 0, reachFrom(centre, corners)};
    }

    const std::vector<Vector3> outline = directionsOf(finely(vertices));
    Chart best{.reach = HUGE_VAL};
    constexpr int order = 2;
    for (std::int64_t cell = 0; cell < healpix::cellCount(order); ++cell) {
        const Vector3 centre = unitVector(healpix::centreOf(order, cell));
        if (const double reach = reachFrom(centre, outline); reach < best.reach) {
            best = {centre, tangentPlane(centre), 1, reach};
        }
    }
    best.isInsideOut = areaOf(outline, best.centre) > 2 * std::numbers::pi;
    return best;
}

std::vector<Point> SkyPolygon::projected(std::span<const SkyPosition> vertices) const {
    std::vector<Point> points;
    for (const Vector3& direction : m_chart.depth > 0 ? directionsOf(finely(vertices)) : directionsOf(vertices)) {
        points.push_back(m_chart.pointOf(direction));
    }
    return points;
}

Polygon::Coverage SkyPolygon::coverageOf(const Cap& cap) const {
    const double distance = angleBetween(cap.centre, m_chart.centre);
    Polygon::Coverage coverage{distance - cap.radius <= m_chart.reach + 1e-9, true};
    const double height = std::cos(std::min(distance + cap.radius, std::numbers::pi)) + m_chart.depth;
    if (coverage.mayBeInside && height > 0.01) {
        // The chart's scale is greatest at the cap's far side.
        const double radius = cap.radius / (m_chart.depth > 0 ? height : height * height);
        const Point point = m_chart.pointOf(cap.centre);
        coverage = m_polygon.coverageOf({{point.x - radius, point.x + radius}, {point.y - radius, point.y + radius}});
    }
    return m_chart.isInsideOut ? Polygon::Coverage{coverage.mayBeOutside, coverage.mayBeInside} : coverage;
}

} // namespace milliard
