#pragma once

#include "core/analysis/nearest.h"
#include "widgets/drawing/projection.h"
#include "widgets/session/session.h"

#include <QPolygonF>

namespace milliard {

/// A part of a view as the hand finds it at one moment: which place each pixel is, and how it moves.
class Pane {
public:
    /// One step of a drag that began at `anchor`.
    struct Pull {
        Qt::MouseButton button;
        QPointF anchor;
        QPointF from;
        QPointF to;

        /// How much smaller it makes ranges that stay in proportion.
        double zoom() const { return std::exp2((from.x() - to.x() + to.y() - from.y()) / pixelsToDouble); }
    };
    static constexpr double pixelsToDouble = 100;

    /// Unresolved. Only the rows where `near` holds need be searched.
    struct Search {
        NearestRequest request;
        std::optional<Expression> near;
    };
    static constexpr double pickReach = 12;

    explicit Pane(const Projection& projection) : m_projection(projection) {}
    virtual ~Pane() = default;

    const Projection& projection() const { return m_projection; }
    const QRectF& area() const { return m_projection.area; }
    /// Otherwise only x is a coordinate, and regions are ranges.
    virtual bool isPlanar() const { return true; }

    virtual void pull(const Pull& pull) const = 0;
    virtual void zoom(QPointF pixel, double factor) const = 0;

    /// Places are in the coordinates of its regions.
    virtual Point placeAt(QPointF pixel) const = 0;
    virtual std::optional<QPointF> pixelOf(Point place) const = 0;
    /// From a row's coordinates on all of the view's axes.
    virtual std::optional<QPointF> pixelOfRow(std::span<const double> coordinates) const = 0;
    virtual std::optional<Search> searchAt(QPointF pixel) const = 0;

    /// The region as it lies here, which may be transposed; nothing if it belongs elsewhere.
    virtual std::optional<Region> adopted(const Region& region) const = 0;
    /// Its outline in pixels: one closed line, unless something breaks it.
    virtual QList<QPolygonF> linesOf(const Region& region) const = 0;
    /// What a drag of the box or the ellipse makes.
    virtual Region spanned(Tool tool, Point from, Point to) const = 0;
    virtual Region polygon(std::vector<Point> vertices) const = 0;
    /// With no more digits than the hand could mean.
    virtual Region tidied(const Region& region) const = 0;
    virtual Selection selectionOf(const Region& region) const { return Selection(region); }

private:
    Projection m_projection;
};

using PanePtr = std::shared_ptr<const Pane>;

} // namespace milliard
