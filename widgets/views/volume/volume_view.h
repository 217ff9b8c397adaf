#pragma once

#include "widgets/drawing/volume_renderer.h"
#include "widgets/views/layers/overlays.h"
#include "widgets/views/maps/coloured_view.h"
#include "widgets/views/volume/camera.h"

namespace milliard {

/// A grid of three axes, seen through from any side.
class VolumeView : public ColouredView {
public:
    VolumeView(Session& session, ViewId id);
    static void addControls(ViewForm& form);

    Camera camera() const;
    Interval range(Direction direction) const override;
    Projection projection() const override { return camera().projection; }
    std::vector<PanePtr> panes() override;
    std::optional<Drag> grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers) override;
    void listBins(BinList& list) const override;

private:
    struct Body {
        std::string selection;
        GridPtr grid;
        /// A sorted sample of the counts that are not 0, and how many there are.
        std::vector<double> spread;
        std::int64_t occupied = 0;
    };

    void ask() override;
    void draw() override;
    void paintOnData(QPainter& painter, bool isFigure) const override;
    QString readoutAt(QPointF pixel) const override;
    void hideEvent(QHideEvent* event) override;

    Pose pose() const { return session().navigation().pose(settings().id).value_or(Camera::firstPose); }
    std::array<Interval, 3> ranges() const { return {range(Direction::X), range(Direction::Y), range(Direction::Z)}; }
    /// The transfer function: each voxel's colour and opacity from its counts. There is a scale for each body that
    /// shows.
    std::shared_ptr<const Voxels> voxelsOf(std::span<const std::optional<ColourScale>> scales) const;
    void renderRays();

    std::vector<Body> m_bodies;
    Digest m_axes;
    /// Of the bodies and their looks; of those and the camera.
    Digest m_voxelsKey;
    Digest m_imageKey;
    std::shared_ptr<const Voxels> m_voxels;
    VolumeRenderer m_renderer;
    QImage m_image;
    QRectF m_imagePlace;
    std::vector<PlotCanvas::AxisLook> m_looks;
    /// It runs while the hand moves, and the picture is coarse until it ends.
    QTimer m_moving;
    Overlays m_overlays{session(), [this] { refresh(); }};
};

} // namespace milliard
