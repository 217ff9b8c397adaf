#include "widgets/drawing/colour_bar.h"

#include "widgets/drawing/ticks.h"

#include <cmath>

namespace milliard {
namespace {

constexpr int padlockSide = 14;

} // namespace

QRect ColourBar::padlock() const {
    return {plotArea.right() + 6, plotArea.top(), padlockSide, padlockSide};
}

QRect ColourBar::strip() const {
    const int above = hasPadlock ? padlockSide + 4 : 0;
    return {plotArea.right() + 9, plotArea.top() + above, 9, plotArea.height() - above};
}

void ColourBar::paint(QPainter& painter, const Inks& inks) const {
    const QRect bar = strip();
    const QImage colours(reinterpret_cast<const uchar*>(scale.ramp.data()), 1, rampSize, QImage::Format_RGB32);
    painter.drawImage(bar, colours.transformed(QTransform::fromScale(1, -1)));

    painter.save();
    painter.setFont(smallFont(painter.font()));
    painter.setPen(inks.faint);
    const int line = painter.fontMetrics().height();
    const double room = bar.height() / (2.5 * line);
    const bool isBentOverDecades =
        scale.curve != ColourScale::Curve::Linear && scale.limits.low > 0 && scale.limits.high > 100 * scale.limits.low;
    const bool isLog = scale.isLogarithmic() || isBentOverDecades;
    const Ticks ticks = isLog ? logTicks({std::log10(scale.limits.low), std::log10(scale.limits.high)}, room)
                              : linearTicks(scale.limits, room, isWhole ? 1 : 0);
    double lastY = HUGE_VAL;
    int widest = 0;
    for (qsizetype index = 0; index < ticks.places.size(); ++index) {
        const double value = isLog ? std::pow(10.0, ticks.places[index]) : ticks.places[index];
        const double y = bar.bottom() - scale.positionOf(value) * (bar.height() - 1);
        if (lastY - y >= line && !(isWhole && std::abs(value - std::round(value)) > 1e-6 * value)) {
            lastY = y;
            widest = std::max(widest, painter.fontMetrics().horizontalAdvance(ticks.labels[index]));
            painter.fillRect(QRectF(bar.right() + 1, std::round(y), 2, 1), inks.faint);
            painter.drawText(QRectF(bar.right() + 5, y - line, 100, 2 * line), Qt::AlignVCenter, ticks.labels[index]);
        }
    }
    painter.translate(
        std::min(bar.right() + 7 + std::max(widest, 2 * line), painter.clipBoundingRect().toRect().right() - line),
        bar.bottom());
    painter.rotate(-90);
    const QString text =
        painter.fontMetrics().elidedText((title + "  " + ticks.remainder).trimmed(), Qt::ElideMiddle, bar.height());
    painter.drawText(QRect(0, 0, bar.height(), line), Qt::AlignCenter, text);
    painter.restore();
}

Interval ColourBar::dragged(double fromY, double toY) const {
    const auto positionAt = [bar = strip()](double y) { return (bar.bottom() - y) / bar.height(); };
    const double from = positionAt(fromY);
    const double to = positionAt(toY);
    constexpr double nearest = 0.1;
    const Interval limits =
        from >= 0.5 ? Interval{scale.limits.low, scale.valueAt(from / std::max(to, nearest))}
                    : Interval{scale.valueAt(1 - (1 - from) / std::max(1 - to, nearest)), scale.limits.high};
    return limits.size() > 0 && std::isfinite(limits.size()) ? limits : scale.limits;
}

} // namespace milliard
