#include "widgets/drawing/artwork.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QScreen>
#include <QSvgGenerator>
#include <qcustomplot.h>

namespace milliard {
namespace {

constexpr double pixelsPerInch = 96;

/// Text must have the size that it was laid out with.
int fontResolution() {
    return qRound(QGuiApplication::primaryScreen()->logicalDotsPerInchY());
}

void paintVectors(QCPPainter& painter, std::span<const Coat> coats) {
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    paintCoats(painter, coats);
    painter.end();
}

QByteArray svgElementsOf(const Coat& coat, QSize size) {
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(size);
    generator.setResolution(fontResolution());
    QCPPainter painter(&generator);
    paintVectors(painter, {&coat, 1});
    const QByteArray& whole = buffer.data();
    const qsizetype start = whole.indexOf("<g ");
    return whole.sliced(start, whole.lastIndexOf("</svg>") - start);
}

} // namespace

void paintCoats(QCPPainter& painter, std::span<const Coat> coats) {
    for (const Coat& coat : coats) {
        painter.save();
        painter.setClipRect(coat.clip);
        coat.paint(painter);
        painter.restore();
    }
}

void Artwork::add(const std::vector<Coat>& others, QPoint offset) {
    for (const Coat& coat : others) {
        coats.push_back({coat.clip.translated(offset), [paint = coat.paint, offset](QCPPainter& painter) {
                             painter.translate(offset);
                             paint(painter);
                         }});
    }
}

QImage Artwork::image(double pixelRatio, QSize pixels) const {
    QImage image(pixels, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    QCPPainter painter(&image);
    painter.setMode(QCPPainter::pmNonCosmetic, pixelRatio > 1);
    paintCoats(painter, coats);
    painter.end();
    return image;
}

QByteArray Artwork::pdf() const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("Milliard");
    writer.setResolution(fontResolution());
    writer.setPageLayout({QPageSize(QSizeF(size) / pixelsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch),
                          QPageLayout::Portrait,
                          {}});
    QCPPainter painter(&writer);
    painter.scale(static_cast<double>(writer.width()) / size.width(),
                  static_cast<double>(writer.height()) / size.height());
    paintVectors(painter, coats);
    return buffer.data();
}

QByteArray Artwork::svg() const {
    QByteArray text = QString(R"svg(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%1" height="%2" viewBox="0 0 %1 %2">
)svg")
                          .arg(size.width())
                          .arg(size.height())
                          .toUtf8();
    for (std::size_t index = 0; index < coats.size(); ++index) {
        const QRectF& clip = coats[index].clip;
        text +=
            QString(
                R"svg(<clipPath id="c%1"><rect x="%2" y="%3" width="%4" height="%5"/></clipPath><g clip-path="url(#c%1)">)svg")
                .arg(index)
                .arg(clip.x())
                .arg(clip.y())
                .arg(clip.width())
                .arg(clip.height())
                .toUtf8() +
            svgElementsOf(coats[index], size) + "</g>\n";
    }
    return text + "</svg>\n";
}

} // namespace milliard
