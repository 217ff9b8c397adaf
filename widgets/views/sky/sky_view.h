#pragma once

#include "widgets/views/maps/map_view.h"
#include "widgets/views/sky/graticule.h"
#include "widgets/views/sky/image_underlay.h"

namespace milliard {

/// HEALPix cells on a chart of the sky. It bins HEALPix's sheet as any other plane, and warps that for the screen.
class SkyView : public MapView {
public:
    SkyView(Session& session, ViewId id) : MapView(session, id) { canvas().room().extraLeft = 1.8; }
    static void addControls(ViewForm& form);

    SkyWindow skyWindow() const;
    /// To a position as it is typed, whose decimal form is in the frame that is shown. Throws Error.
    void goTo(std::string_view text);
    /// Nothing until an image is shown.
    std::optional<Interval> imageLimits() const;

    Projection projection() const override { return skyWindow().projection; }
    std::vector<PanePtr> panes() override;
    void listBins(BinList& list) const override;

private:
    std::vector<AxisSettings> studiedAxes() const override;
    std::size_t fittedAxes() const override { return 3; }
    void lookAtExtremes(const std::vector<Interval>& extremes) override;
    std::optional<Unplottable> unplottable() const override;
    void ask() override;
    void draw() override;
    void paintOnData(QPainter& painter, bool isFigure) const override;
    QString readoutAt(QPointF pixel) const override;

    std::vector<Box> boxesInView() const override { return m_boxes; }
    std::vector<std::vector<Axis>> patchAxes(double pixelsPerBin) const override;
    std::int64_t rowsInView(const Grid& patch) const override;
    std::shared_ptr<const Cells> cellsOf(const MapLayer& layer) const override;
    std::optional<Point> pointOf(Point place) const override;
    void restyle(MapLayer::Style& style, const Grid& patch) const override;

    Pose firstPose() const;
    /// For the extremes of the rows' unit vectors.
    Pose poseOver(std::span<const Interval> extremes) const;
    /// Of the cells that stand for the positions, if a column of them does.
    std::optional<int> givenOrder() const;
    void followWindow();

    /// Of the window that the members below it belong to.
    Digest m_windowKey;
    std::optional<SkyWindow> m_window;
    Warp m_warp;
    /// The part of each face that is in view.
    std::vector<Box> m_boxes;
    std::shared_ptr<const Cells> m_paper;
    /// By the cells of a layer's first patch.
    mutable std::map<std::shared_ptr<const Cells>, std::shared_ptr<const Cells>> m_warped;

    std::optional<Graticule> m_graticule;
    ImageUnderlay m_underlay{session(), [this] { refresh(); }};
};

} // namespace milliard
