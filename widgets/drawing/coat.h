#pragma once

#include <QRectF>
#include <functional>

class QCPPainter;

namespace milliard {

/// One pass of paint over a part of a picture. The clip is kept apart, since Qt's SVG would drop it.
struct Coat {
    QRectF clip;
    std::function<void(QCPPainter&)> paint;
};

} // namespace milliard
