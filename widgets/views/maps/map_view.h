#pragma once

#include "widgets/views/clumps/clump_marks.h"
#include "widgets/views/maps/coloured_view.h"
#include "widgets/views/maps/colouring.h"

namespace milliard {

/// Bins of one plane, with the selections over them. The *plane* is the view's own, or the sheet of the sky.
class MapView : public ColouredView {
public:
    bool showsMarkers() const { return m_picture && m_picture->layers[0].style.isFew; }
    const ClumpMarks& clumpMarks() const { return m_clumpMarks; }

protected:
    using ColouredView::ColouredView;

    /// The parts of the plane that are in view.
    virtual std::vector<Box> boxesInView() const = 0;
    /// The axes of patches that cover those, in bins at least so wide.
    virtual std::vector<std::vector<Axis>> patchAxes(double pixelsPerBin) const = 0;
    virtual std::int64_t rowsInView(const Grid& patch) const = 0;
    /// In the coordinates of projection().
    virtual std::shared_ptr<const Cells> cellsOf(const MapLayer& layer) const = 0;
    virtual std::optional<Point> pointOf(Point place) const = 0;
    /// Amends how a layer with this patch is to be drawn.
    virtual void restyle(MapLayer::Style& /*style*/, const Grid& /*patch*/) const {}

    std::vector<AxisSettings> withCategory(std::vector<AxisSettings> axes) const;
    void askForMap();
    /// The last picture stays, with its axes, until there is one of the new axes.
    bool awaitsNewAxes() const { return m_picture && m_picture->axes != axesKey(); }
    /// Puts the bins over what `scenery` holds, which shows through their gaps unless it is empty.
    void addMap(Scenery& scenery, bool isOverImage = false);
    void paintMarkers(QPainter& painter) const;
    /// What the bins at a place of the plane hold.
    QString binsTextAt(Point place) const;
    /// Empty until the first answer.
    std::span<const MapLayer> mapLayers() const {
        return m_picture ? std::span(m_picture->layers) : std::span<const MapLayer>();
    }
    void hideEvent(QHideEvent* event) override;

private:
    struct Picture {
        Digest axes;
        Colouring colouring;
        bool isExact;
        std::vector<MapLayer> layers;

        /// Such pictures differ only in where they look and in their selections.
        bool hasSubjectOf(const Picture& other) const {
            return axes == other.axes && colouring.key() == other.colouring.key();
        }
    };

    void receive(Picture picture, const std::vector<Layer>& shown, const std::vector<std::vector<GridPtr>>& grids,
                 double share);
    std::int64_t countInView(const std::vector<GridPtr>& grids) const;
    void accountFor(const std::vector<GridPtr>& grids, std::int64_t rows);
    void recount();
    bool coversView(const MapLayer& layer) const;
    ColourScale scaleOf(const Picture& picture, bool isMuted) const;
    void addLayer(const MapLayer& layer, const ColourScale& scale, bool isOverImage, Scenery& scenery);

    std::shared_ptr<Picture> m_picture;
    /// The widest picture so far, which fills the edges while a pan or a zoom out waits for its answer.
    std::shared_ptr<const Picture> m_backdrop;
    /// What was in view when the picture's rows were counted.
    std::vector<Box> m_counted;
    std::vector<Markers> m_markers;
    ClumpMarks m_clumpMarks{*this, [this] { refresh(); }};
};

} // namespace milliard
