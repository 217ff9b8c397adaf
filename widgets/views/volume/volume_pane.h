#pragma once

#include "widgets/views/hand/plane_pane.h"
#include "widgets/views/volume/camera.h"

namespace milliard {

/// A 3-D view under the hand. A region is drawn in the plane of the screen, and cuts through the cube or its slab.
class VolumePane : public PlanePane {
public:
    /// `onMove` is called before each step of a gesture.
    VolumePane(View& view, const Pose& pose, const Camera& camera, std::function<void()> onMove);

    void pull(const Pull& pull) const override;
    void zoom(QPointF pixel, double factor) const override;
    std::optional<QPointF> pixelOfRow(std::span<const double> coordinates) const override;
    std::optional<Search> searchAt(QPointF pixel) const override;
    Selection selectionOf(const Region& region) const override;

private:
    void show(const Vector3& low, const Vector3& high) const;
    /// Holds for the rows that can be seen.
    Selection seen(Selection selection) const;

    Pose m_pose;
    Camera m_camera;
    std::function<void()> m_onMove;
};

} // namespace milliard
