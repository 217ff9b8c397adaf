#pragma once

#include "widgets/drawing/plot_canvas.h"
#include "widgets/look/theme.h"
#include "widgets/views/volume/camera.h"

namespace milliard {

/// The edges of a 3-D view's cube, three of which carry ticks and titles, and the outline of its slab.
class CubeAxes {
public:
    explicit CubeAxes(const Camera& camera) : m_camera(camera) {}

    /// The labelled edge of an axis, from the start of its range to the end.
    QLineF edgeOf(Direction direction) const;
    QPointF pixelOn(Direction direction, double coordinate) const;

    /// The far walls, which lie behind the rows.
    void paintWalls(QPainter& painter, const Inks& inks) const;
    void paintAxis(QPainter& painter, Direction direction, const PlotCanvas::AxisLook& look, const Inks& inks) const;
    void paintSlab(QPainter& painter, const Slab& slab, bool withHandles, const Inks& inks) const;

private:
    /// The square across an axis, at a place along it in the cube.
    QPolygonF sectionAt(std::size_t axis, double place) const;
    /// Of length 1, from an axis's edge towards its labels.
    QPointF outwardsFrom(Direction direction) const;

    Camera m_camera;
};

} // namespace milliard
