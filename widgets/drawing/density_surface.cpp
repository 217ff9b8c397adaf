#include "widgets/drawing/density_surface.h"

#include <QGuiApplication>
#include <QOpenGLContext>
#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>
#include <QPainter>
#include <QVector2D>

#include <map>

namespace milliard {
namespace {

std::unique_ptr<QOpenGLTexture> makeTexture(QOpenGLTexture::TextureFormat format, int width, int height) {
    auto texture = std::make_unique<QOpenGLTexture>(QOpenGLTexture::Target2D);
    texture->setFormat(format);
    texture->setSize(width, height);
    texture->allocateStorage();
    texture->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    return texture;
}

QVector2D vectorOf(Point point) {
    return QVector2D(QPointF(point.x, point.y));
}

} // namespace

struct DensitySurface::Resources {
    GLint longestSide = 0;
    QOpenGLShaderProgram program;
    QOpenGLVertexArrayObject noVertices;
    std::unique_ptr<QOpenGLTexture> ramp = makeTexture(QOpenGLTexture::RGBA8_UNorm, rampSize, 1);
    std::map<std::shared_ptr<const Cells>, std::unique_ptr<QOpenGLTexture>> textures;
};

DensitySurface::DensitySurface(QWidget* parent) : QOpenGLWidget(parent) {
    setFormat(coreProfile());
}

DensitySurface::~DensitySurface() {
    release();
}

void DensitySurface::setScene(DensityScene scene) {
    m_scene = std::move(scene);
    update();
}

void DensitySurface::release() {
    disconnect(m_contextEnd);
    makeCurrent();
    m_resources.reset();
    doneCurrent();
}

void DensitySurface::initializeGL() {
    initializeOpenGLFunctions();
    m_contextEnd = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &DensitySurface::release);
    m_resources = std::make_unique<Resources>();
    m_resources->noVertices.create();
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &m_resources->longestSide);
    // One shader alone would link too, and draw nothing.
    if (m_resources->program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/cover.vert") &&
        m_resources->program.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/density.frag")) {
        m_resources->program.link();
    }
}

bool DensitySurface::canShade() const {
    return m_resources->program.isLinked() && std::ranges::all_of(m_scene.layers, [this](const DensityLayer& layer) {
               return std::max(layer.cells->columns, layer.cells->rows) <= m_resources->longestSide;
           });
}

void DensitySurface::paintWithoutShaders() {
    m_resources->textures.clear();
    QPainter painter(this);
    painter.fillRect(rect(), m_scene.margin);
    painter.drawImage(m_scene.projection.area, m_scene.render(devicePixelRatioF()));
}

void DensitySurface::paintGL() {
    if (!canShade()) {
        paintWithoutShaders();
        return;
    }
    const auto clearTo = [this](const QColor& colour) {
        glClearColor(colour.redF(), colour.greenF(), colour.blueF(), 1);
        glClear(GL_COLOR_BUFFER_BIT);
    };
    // OpenGL counts rows from the bottom.
    QRect area = m_scene.deviceArea(devicePixelRatioF());
    area.moveTop((size() * devicePixelRatioF()).height() - area.top() - area.height());
    clearTo(m_scene.margin);
    glEnable(GL_SCISSOR_TEST);
    glScissor(area.x(), area.y(), area.width(), area.height());
    clearTo(m_scene.background);

    const QOpenGLVertexArrayObject::Binder binder(&m_resources->noVertices);
    m_resources->program.bind();
    for (const DensityLayer& layer : m_scene.layers) {
        drawLayer(layer, area);
    }
    glDisable(GL_SCISSOR_TEST);
    // A texture whose cells only we hold will never be drawn again.
    std::erase_if(m_resources->textures, [](const auto& entry) { return entry.first.use_count() == 1; });
}

void DensitySurface::drawLayer(const DensityLayer& layer, const QRect& area) {
    const Cells& cells = *layer.cells;
    std::unique_ptr<QOpenGLTexture>& texture = m_resources->textures[layer.cells];
    if (!texture) {
        texture = makeTexture(QOpenGLTexture::R32F, cells.rows, cells.columns);
        texture->setData(QOpenGLTexture::Red, QOpenGLTexture::Float32, cells.values.data());
    }
    m_resources->ramp->setData(QOpenGLTexture::BGRA, QOpenGLTexture::UInt32_RGBA8_Rev, layer.scale.ramp.data());
    m_resources->ramp->bind(1);
    texture->bind(0);

    const DensityScene::Sampling sampling = m_scene.samplingOf(cells, area.size());
    QOpenGLShaderProgram& program = m_resources->program;
    program.setUniformValue("cells", 0);
    program.setUniformValue("ramp", 1);
    program.setUniformValue("corner", QVector2D(area.topLeft()));
    program.setUniformValue("binAtCorner", vectorOf(sampling.corner));
    program.setUniformValue("binsPerPixel", vectorOf(sampling.step));
    program.setUniformValue("low", static_cast<float>(layer.scale.limits.low - cells.origin));
    program.setUniformValue("perUnit", static_cast<float>(1 / layer.scale.limits.size()));
    program.setUniformValue("curve", static_cast<int>(layer.scale.curve));
    program.setUniformValue("bend", static_cast<float>(layer.scale.bend));
    program.setUniformValue("emptyColour", layer.isOpaque ? m_scene.paper : QColor(Qt::transparent));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

} // namespace milliard
