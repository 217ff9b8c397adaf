#pragma once

#include "widgets/drawing/volume_scene.h"

namespace milliard {

/// Draws a VolumeScene with our shader, off the screen, or else without OpenGL. It uploads each set of voxels once.
class VolumeRenderer {
public:
    VolumeRenderer();
    ~VolumeRenderer();

    bool usesOpenGl() const { return m_resources != nullptr; }
    QImage render(const VolumeScene& scene);

private:
    struct Resources;

    std::unique_ptr<Resources> m_resources;
};

} // namespace milliard
