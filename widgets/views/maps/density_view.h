#pragma once

#include "widgets/views/layers/fit_curves.h"
#include "widgets/views/layers/overlays.h"
#include "widgets/views/maps/map_view.h"

namespace milliard {

/// Two expressions against each other, with any layers.
class DensityView : public MapView {
public:
    DensityView(Session& session, ViewId id);

    Interval range(Direction direction) const override;
    void listBins(BinList& list) const override;

private:
    std::vector<AxisSettings> studiedAxes() const override { return withCategory({settings().x, settings().y}); }
    void ask() override;
    void draw() override;
    void paintOnData(QPainter& painter, bool isFigure) const override;
    QString readoutAt(QPointF pixel) const override;
    void hideEvent(QHideEvent* event) override;

    Box viewport() const { return {range(Direction::X), range(Direction::Y)}; }
    std::vector<Box> boxesInView() const override { return {viewport()}; }
    std::vector<std::vector<Axis>> patchAxes(double pixelsPerBin) const override;
    std::int64_t rowsInView(const Grid& patch) const override { return DensityMap::rowsIn(patch, viewport()); }
    std::shared_ptr<const Cells> cellsOf(const MapLayer& layer) const override { return layer.patches[0].cells(); }
    std::optional<Point> pointOf(Point place) const override { return place; }

    FitCurves m_fits{session(), [this] { refresh(); }};
    Overlays m_overlays{session(), [this] { refresh(); }};
};

} // namespace milliard
