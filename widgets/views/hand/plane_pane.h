#pragma once

#include "widgets/views/view.h"

namespace milliard {

/// Two coordinates at right angles, or one under bars.
class PlanePane : public Pane {
public:
    /// Of two of the view's axes, or one.
    PlanePane(View& view, const Projection& projection, Direction across, std::optional<Direction> upwards);

    bool isPlanar() const override { return m_y.has_value(); }
    void pull(const Pull& pull) const override;
    void zoom(QPointF pixel, double factor) const override;
    Point placeAt(QPointF pixel) const override { return projection().pointAt(pixel); }
    std::optional<QPointF> pixelOf(Point place) const override { return projection().pixelOf(place); }
    std::optional<QPointF> pixelOfRow(std::span<const double> coordinates) const override;
    std::optional<Search> searchAt(QPointF pixel) const override;
    std::optional<Region> adopted(const Region& region) const override;
    QList<QPolygonF> linesOf(const Region& region) const override;
    Region spanned(Tool tool, Point from, Point to) const override;
    Region polygon(std::vector<Point> vertices) const override {
        return Region::polygon(m_x, *m_y, std::move(vertices));
    }
    Region tidied(const Region& region) const override;
    Selection selectionOf(const Region& region) const override { return m_view.selectionOf(region); }

protected:
    /// Of any two expressions. Such a pane must move in a way of its own.
    PlanePane(View& view, const Projection& projection, Expression x, Expression y)
        : Pane(projection), m_view(view), m_x(std::move(x)), m_y(std::move(y)) {}

    View& view() const { return m_view; }

private:
    /// Over an axis, a gesture moves that axis alone.
    struct Reach {
        bool x;
        bool y;
    };

    Reach reachAt(QPointF pixel) const;
    void look(Reach reach, const Box& box) const;

    View& m_view;
    Direction m_across = Direction::X;
    Direction m_upwards = Direction::Y;
    Expression m_x;
    std::optional<Expression> m_y;
};

} // namespace milliard
