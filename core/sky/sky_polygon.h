#pragma once

#include "core/geometry/polygon.h"
#include "core/sky/sphere.h"

namespace milliard {

/// The smaller of the two parts of the sky that an outline of great circles bounds. It is projected onto a plane, where
/// a Polygon decides.
class SkyPolygon {
public:
    /// Throws Error unless there are at least three vertices, all on the sky.
    explicit SkyPolygon(std::span<const SkyPosition> vertices);

    /// Where a direction of length 1 lies on the plane; far away, if it is behind it. It has no branches.
    Point pointOf(const Vector3& direction) const {
        const Point point = m_chart.pointOf(direction);
        const bool isInFront = dot(direction, m_chart.centre) + m_chart.depth > 0;
        return {isInFront ? point.x : 1e300, isInFront ? point.y : 1e300};
    }

    /// A direction is inside if this holds its point, or if it does not and is inside out.
    const Polygon& onPlane() const { return m_polygon; }
    bool isInsideOut() const { return m_chart.isInsideOut; }

    Polygon::Coverage coverageOf(const Cap& cap) const;

    /// A projection from a point `depth` below the sphere's centre: 0 is gnomonic, and 1 stereographic.
    struct Chart {
        Vector3 centre;
        TangentPlane plane;
        double depth = 0;
        /// From the centre to the furthest point of the outline, in radians.
        double reach = 0;
        bool isInsideOut = false;

        Point pointOf(const Vector3& direction) const {
            const double scale = 1 / (dot(direction, centre) + depth);
            return {dot(direction, plane.east) * scale, dot(direction, plane.north) * scale};
        }
    };

    const Chart& chart() const { return m_chart; }
    /// Of its own vertices, this is the outline on the plane.
    std::vector<Point> projected(std::span<const SkyPosition> vertices) const;

private:
    static Chart chartFor(std::span<const SkyPosition> vertices);

    Chart m_chart;
    Polygon m_polygon;
};

} // namespace milliard
