#pragma once

#include "widgets/views/maps/coloured_view.h"
#include "widgets/views/maps/colouring.h"

namespace milliard {

/// Several small density maps on one colour scale.
class PanelsView : public ColouredView {
protected:
    using ColouredView::ColouredView;

    struct Panel {
        QRect area;
        Direction across = Direction::X;
        /// None for a histogram.
        std::optional<Direction> upwards = Direction::Y;
        bool labelsX = true;
        bool labelsY = true;
    };

    /// In the order of the layers' patches, with any histograms last.
    virtual std::vector<Panel> panels() const = 0;

    /// One of the cells that the plot's area is cut into.
    QRect cellAt(int column, int row, int columns, int rows) const;
    Projection projectionOf(const Panel& panel) const;
    Axis axisFor(Direction direction, int pixels, const Colouring& colouring) const;
    /// `grids` has one for each layer and map. `rows` says how many each layer shows.
    void keepLayers(const std::vector<Layer>& shown, const std::vector<std::vector<GridPtr>>& grids,
                    const std::vector<std::int64_t>& rows, const Colouring& colouring, double share);
    /// Empty until there are some for the present axes.
    std::span<const MapLayer> mapLayers() const;
    /// The place of the panel under a pixel.
    std::optional<std::size_t> panelAt(QPointF pixel) const;

    bool countsOnArrival() const override { return true; }
    void draw() override;
    void paintOnData(QPainter& painter, bool isFigure) const override;
    QString readoutAt(QPointF pixel) const override;

private:
    struct Picture {
        Projection projection;
        QImage bins;
        std::vector<Markers> markers;
    };

    PlotCanvas::AxisLook lookOf(Direction direction, Qt::Orientation orientation, int pixels, bool isLabelled) const;

    std::vector<MapLayer> m_layers;
    std::optional<Colouring> m_colouring;
    Digest m_axes;
    std::vector<Picture> m_pictures;
};

} // namespace milliard
