#pragma once

#include "widgets/drawing/density_scene.h"
#include "widgets/drawing/opengl.h"

#include <QOpenGLFunctions>
#include <QOpenGLWidget>

namespace milliard {

/// Draws a DensityScene with our shaders. It uploads each set of cells once, so a frame of a gesture costs only pixels.
/// What the driver cannot draw is coloured on the processor.
class DensitySurface : public QOpenGLWidget, private QOpenGLFunctions {
public:
    explicit DensitySurface(QWidget* parent = nullptr);
    ~DensitySurface() override;

    void setScene(DensityScene scene);

protected:
    void initializeGL() override;
    void paintGL() override;

private:
    struct Resources;

    void release();
    bool canShade() const;
    void paintWithoutShaders();
    void drawLayer(const DensityLayer& layer, const QRect& area);

    DensityScene m_scene;
    /// They belong to one context, and moving to another window brings a new one.
    std::unique_ptr<Resources> m_resources;
    QMetaObject::Connection m_contextEnd;
};

} // namespace milliard
