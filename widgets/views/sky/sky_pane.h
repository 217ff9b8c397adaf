#pragma once

#include "widgets/views/hand/pane.h"
#include "widgets/views/sky/sky_window.h"

namespace milliard {

/// The sky under the hand. Its places are longitudes and latitudes.
class SkyPane : public Pane {
public:
    SkyPane(Session& session, const ViewSettings& view, const SkyWindow& window)
        : Pane(window.projection), m_session(session), m_view(view.id), m_longitude(view.x.expression),
          m_latitude(view.y.expression), m_window(window) {}

    void pull(const Pull& pull) const override;
    void zoom(QPointF pixel, double factor) const override;
    Point placeAt(QPointF pixel) const override { return asPoint(skyPosition(m_window.directionNear(pixel))); }
    std::optional<QPointF> pixelOf(Point place) const override;
    std::optional<QPointF> pixelOfRow(std::span<const double> coordinates) const override {
        return pixelOf({coordinates[0], coordinates[1]});
    }
    std::optional<Search> searchAt(QPointF pixel) const override;
    std::optional<Region> adopted(const Region& region) const override;
    QList<QPolygonF> linesOf(const Region& region) const override;
    Region spanned(Tool tool, Point from, Point to) const override;
    Region polygon(std::vector<Point> vertices) const override {
        return Region::skyPolygon(m_longitude, m_latitude, std::move(vertices));
    }
    Region tidied(const Region& region) const override;
    Selection selectionOf(const Region& region) const override;

private:
    void go(const Pose& pose) const;

    Session& m_session;
    ViewId m_view;
    Expression m_longitude;
    Expression m_latitude;
    SkyWindow m_window;
};

} // namespace milliard
