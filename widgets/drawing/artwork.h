#pragma once

#include "widgets/drawing/coat.h"

#include <QImage>
#include <span>
#include <vector>

namespace milliard {

void paintCoats(QCPPainter& painter, std::span<const Coat> coats);

/// A figure, ready for any format. Its size is in the pixels of a screen, which are 96 to the inch on paper.
struct Artwork {
    QSize size;
    std::vector<Coat> coats;

    /// Takes another's coats, moved by `offset`.
    void add(const std::vector<Coat>& others, QPoint offset);

    QImage image(double pixelRatio) const { return image(pixelRatio, size * pixelRatio); }
    /// `pixels` may differ from the scaled size by its rounding.
    QImage image(double pixelRatio, QSize pixels) const;
    QByteArray pdf() const;
    QByteArray svg() const;
};

} // namespace milliard
