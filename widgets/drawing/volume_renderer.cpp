#include "widgets/drawing/volume_renderer.h"

#include "widgets/drawing/opengl.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>

namespace milliard {

struct VolumeRenderer::Resources {
    QOffscreenSurface surface;
    QOpenGLContext context;
    QOpenGLShaderProgram program;
    QOpenGLVertexArrayObject noVertices;
    QOpenGLTexture texture{QOpenGLTexture::Target3D};
    std::shared_ptr<const Voxels> uploaded;

    void upload(const std::shared_ptr<const Voxels>& voxels) {
        if (std::exchange(uploaded, voxels) == voxels) {
            return;
        }
        texture.destroy();
        texture.setFormat(QOpenGLTexture::RGBA16_UNorm);
        texture.setSize(voxels->side, voxels->side, voxels->side);
        texture.allocateStorage();
        texture.setMinMagFilters(QOpenGLTexture::Linear, QOpenGLTexture::Linear);
        texture.setWrapMode(QOpenGLTexture::ClampToEdge);
        texture.setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt16, voxels->colours.data());
    }
};

VolumeRenderer::VolumeRenderer() {
    if (!canUseOpenGl()) {
        return;
    }
    auto resources = std::make_unique<Resources>();
    resources->surface.setFormat(coreProfile());
    resources->surface.create();
    resources->context.setFormat(coreProfile());
    if (resources->context.create() && resources->context.makeCurrent(&resources->surface) &&
        resources->noVertices.create() &&
        resources->program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/cover.vert") &&
        resources->program.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/volume.frag") &&
        resources->program.link()) {
        resources->context.doneCurrent();
        m_resources = std::move(resources);
    }
}

VolumeRenderer::~VolumeRenderer() {
    if (m_resources) {
        m_resources->context.makeCurrent(&m_resources->surface);
    }
}

QImage VolumeRenderer::render(const VolumeScene& scene) {
    if (!m_resources || !m_resources->context.makeCurrent(&m_resources->surface)) {
        return scene.render();
    }
    QOpenGLFunctions& gl = *m_resources->context.functions();
    QOpenGLShaderProgram& program = m_resources->program;
    QOpenGLFramebufferObject target(scene.pixels);
    // A figure may be larger than the driver's largest texture.
    if (!target.bind()) {
        return scene.render();
    }
    gl.glViewport(0, 0, scene.pixels.width(), scene.pixels.height());
    m_resources->upload(scene.voxels);
    m_resources->texture.bind(0);
    m_resources->noVertices.bind();
    program.bind();
    program.setUniformValue("voxels", 0);
    program.setUniformValue("stride", static_cast<float>(scene.stride));
    for (const auto& [name, value] : {std::pair("start", scene.start),
                                      {"across", scene.across},
                                      {"down", scene.down},
                                      {"ahead", scene.ahead},
                                      {"low", scene.low},
                                      {"high", scene.high}}) {
        program.setUniformValue(name, static_cast<float>(value.x), static_cast<float>(value.y),
                                static_cast<float>(value.z));
    }
    gl.glDrawArrays(GL_TRIANGLES, 0, 3);
    return target.toImage(false);
}

} // namespace milliard
