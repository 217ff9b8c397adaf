#include "core/sky/sky_chart.h"

#include <algorithm>

namespace milliard {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

/// The θ of 2θ + sin 2θ = π sin(latitude), from how far the sine falls short of 1.
double mollweideAngle(double belowPole) {
    // In u = π - 2θ it reads u - sin u = π belowPole, which keeps its digits at the pole.
    const double wanted = pi * belowPole;
    double u = std::cbrt(6 * wanted);
    for (int round = 0; round < 6 && u > 1e-4; ++round) {
        const double halfSine = std::sin(u / 2);
        u -= (u - std::sin(u) - wanted) / (2 * halfSine * halfSine);
    }
    return (pi - u) / 2;
}

class Tracer {
public:
    Tracer(const SkyChart& chart, const Box& viewport, double tolerance)
        : m_chart(chart), m_viewport(viewport), m_tolerance(tolerance) {}

    void add(const Vector3& from, const Vector3& to) { split(endAt(from), endAt(to)); }

    std::vector<std::vector<Point>> lines;

private:
    struct End {
        Vector3 direction;
        std::optional<Point> point;
    };

    End endAt(const Vector3& direction) const { return {direction, m_chart.pointOf(direction)}; }

    bool isFar(const End& end, double margin) const {
        return !end.point || std::abs(end.point->x - m_viewport.x.centre()) > m_viewport.x.size() / 2 + margin ||
               std::abs(end.point->y - m_viewport.y.centre()) > m_viewport.y.size() / 2 + margin;
    }

    void split(const End& from, const End& to) {
        constexpr double longest = 4;
        constexpr double mostStretch = 6;
        const double size = length(to.direction - from.direction) / degree;
        if (size < m_tolerance / 64 ||
            (size < longest && isFar(from, mostStretch * size) && isFar(to, mostStretch * size))) {
            return;
        }
        const Vector3 sum = from.direction + to.direction;
        const End middle = endAt(length(sum) > 1e-9 ? normalised(sum) : tangentPlane(from.direction).north);
        if (size < longest && from.point && to.point && middle.point &&
            std::hypot((from.point->x + to.point->x) / 2 - middle.point->x,
                       (from.point->y + to.point->y) / 2 - middle.point->y) < m_tolerance) {
            if (lines.empty() || std::hypot(lines.back().back().x - from.point->x,
                                            lines.back().back().y - from.point->y) > 2 * m_tolerance) {
                lines.push_back({*from.point});
            }
            lines.back().push_back(*to.point);
        } else if (size > m_tolerance / 8) {
            split(from, middle);
            split(middle, to);
        }
    }

    const SkyChart& m_chart;
    Box m_viewport;
    double m_tolerance;
};

} // namespace

SkyChart::SkyChart(SkyProjection projection, SkyFrame given, SkyFrame shown, const Vector3& facing)
    : m_projection(projection), m_toShown(Rotation::between(given, shown)), m_toChart(m_toShown) {
    if (isGlobe()) {
        const Vector3 centre = m_toShown(facing);
        const TangentPlane plane = tangentPlane(centre);
        m_toChart = m_toShown.then({centre, plane.east, plane.north});
    }
}

Point SkyChart::limb() const {
    return isGlobe() ? Point{1 / degree, 1 / degree} : Point{2 * sqrt2 / degree, sqrt2 / degree};
}

Point SkyChart::withinLimb(Point point) const {
    const double excess = std::max(std::hypot(point.x / limb().x, point.y / limb().y) * (1 + 1e-9), 1.0);
    return {point.x / excess, point.y / excess};
}

std::optional<Point> SkyChart::pointOf(const Vector3& direction) const {
    const Vector3 v = m_toChart(direction);
    if (isGlobe()) {
        return v.x >= 0 ? std::optional(Point{-v.y / degree, v.z / degree}) : std::nullopt;
    }
    const double longitude = std::atan2(v.y, v.x);
    const double radius = axialDistance(v);
    if (m_projection == SkyProjection::Aitoff) {
        const double scale = std::sqrt(2 / (1 + radius * std::cos(longitude / 2))) / degree;
        return Point{-2 * scale * radius * std::sin(longitude / 2), scale * v.z};
    }
    const double angle = std::copysign(mollweideAngle(radius * radius / (1 + std::abs(v.z))), v.z);
    return Point{-limb().x * longitude / pi * std::cos(angle), limb().y * std::sin(angle)};
}

std::optional<Vector3> SkyChart::directionAt(Point point) const {
    const double east = -point.x / limb().x;
    const double north = point.y / limb().y;
    const double squared = east * east + north * north;
    if (!(squared < 1)) {
        return std::nullopt;
    }
    if (isGlobe()) {
        return m_toChart.undone({std::sqrt(1 - squared), east, north});
    }
    if (m_projection == SkyProjection::Aitoff) {
        // It is Lambert's chart of a hemisphere, with the longitudes doubled.
        const double scale = std::sqrt(2 - squared);
        const Vector3 half{1 - squared, east * scale, north * scale};
        const double radius = axialDistance(half);
        return m_toChart.undone({(half.x * half.x - half.y * half.y) / radius, 2 * half.x * half.y / radius, half.z});
    }
    const double u = 2 * std::acos(std::abs(north));
    const double belowPole = (u < 0.01 ? u * u * u / 6 * (1 - u * u / 20) : u - std::sin(u)) / pi;
    const double radius = std::sqrt(belowPole * (2 - belowPole));
    const double longitude = pi * east / std::sin(u / 2);
    return m_toChart.undone(
        {radius * std::cos(longitude), radius * std::sin(longitude), std::copysign(1 - belowPole, north)});
}

std::vector<std::vector<Point>> SkyChart::trace(std::span<const SkyPosition> path, const Box& viewport,
                                                double tolerance) const {
    Tracer tracer(*this, viewport, tolerance);
    for (std::size_t index = 1; index < path.size(); ++index) {
        tracer.add(unitVector(path[index - 1]), unitVector(path[index]));
    }
    return std::move(tracer.lines);
}

} // namespace milliard
