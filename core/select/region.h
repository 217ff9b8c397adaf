#pragma once

#include "core/expr/expression.h"
#include "core/geometry/point.h"

#include "core/sky/sphere.h"
#include <optional>

namespace milliard {

/// A shape in the plane of two expressions or on their sky, or a range of one. It lives in data coordinates, so it
/// keeps its rows whatever happens to the view that it was drawn in.
class Region {
public:
    enum class Shape : std::uint8_t { Polygon, Box, Ellipse, Range, SkyPolygon, Cone };

    static Region polygon(Expression x, Expression y, std::vector<Point> vertices);
    static Region box(Expression x, Expression y, Point corner, Point opposite);
    static Region ellipse(Expression x, Expression y, Point centre, Point radii);
    /// From the lesser end, up to but without the greater, like a histogram's bars.
    static Region range(Expression x, double end, double otherEnd);
    /// Points on the sky are longitude and latitude, and all angles are in degrees.
    static Region skyPolygon(Expression longitude, Expression latitude, std::vector<Point> vertices);
    static Region cone(Expression longitude, Expression latitude, Point centre, double radius);

    /// The inverse of condition(), which is how a typed definition gets an outline too.
    static std::optional<Region> recognise(const Expression& condition);
    Expression condition() const;

    Shape shape() const { return m_shape; }
    bool isOnSky() const { return m_shape >= Shape::SkyPolygon; }
    const Expression& x() const { return m_x; }
    const Expression& y() const { return m_y; }

    /// Not for the sky.
    Box bounds() const;
    std::vector<Point> outline() const;
    /// A polygon's vertices if they are few, a range's ends, or else the corners of the bounds; on the sky, four places
    /// on the outline.
    std::vector<Point> handles() const;

    Region dragged(Point from, Point to) const;
    Region withHandleAt(std::size_t handle, Point place) const;
    /// The same rows, with the axes swapped. Not for a range.
    Region transposed() const;
    /// With no more decimals than it takes to resolve `resolution`, so that its definition reads well.
    Region rounded(Point resolution) const;

private:
    Region(Shape shape, Expression x, Expression y, std::vector<Point> points);

    bool hasVertexHandles() const;
    SkyPosition skyCentre() const;

    Shape m_shape;
    Expression m_x;
    Expression m_y;
    /// A polygon's vertices; the low and high corners of a box or range; an ellipse's or a cone's centre and radii.
    std::vector<Point> m_points;
};

inline SkyPosition onSky(Point point) {
    return {point.x, point.y};
}

inline Point asPoint(SkyPosition position) {
    return {position.longitude, position.latitude};
}

std::vector<SkyPosition> onSky(std::span<const Point> points);

/// What a log axis bins: log10, but with minus infinity for negative values, which are then outside and not null.
Expression clampedLog(const Expression& value);

} // namespace milliard
