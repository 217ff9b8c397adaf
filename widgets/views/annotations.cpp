#include "widgets/views/annotations.h"

#include "widgets/look/wording.h"

namespace milliard {
namespace {

constexpr int inset = 8;

void useSmallFont(QPainter& painter) {
    QFont font = painter.font();
    font.setPointSizeF(font.pointSizeF() * 0.88);
    painter.setFont(font);
}

/// Returns where the text went. `indent` leaves room at its left.
QRectF paintChip(QPainter& painter, const QRectF& room, int alignment, const QString& text, const QColor& colour,
                 const Inks& inks, double indent = 0) {
    const int flags = alignment | Qt::TextWordWrap;
    const QRectF place = painter.boundingRect(room.adjusted(inset + indent, inset - 2, -inset, 2 - inset), flags, text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(translucent(inks.paper, 0.78));
    painter.drawRoundedRect(place.adjusted(-4 - indent, -1, 4, 1), 3, 3);
    painter.setPen(colour);
    painter.drawText(place, flags, text);
    return place;
}

} // namespace

void paintLegend(QPainter& painter, const QRectF& area, std::span<const LegendEntry> entries, const Inks& inks) {
    constexpr double swatchWidth = 20;
    painter.save();
    useSmallFont(painter);
    QRectF room = area;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (room.top() > area.top() + area.height() / 3) {
            paintChip(painter, room, Qt::AlignTop, QString("and %1 more").arg(entries.size() - index), inks.faint,
                      inks);
            break;
        }
        const LegendEntry& entry = entries[index];
        const QString text = painter.fontMetrics().elidedText(entry.text, Qt::ElideMiddle, qRound(area.width() * 0.8));
        const QRectF place = paintChip(painter, room, Qt::AlignTop, text, inks.text, inks, swatchWidth + 5);
        const QImage colours(reinterpret_cast<const uchar*>(entry.ramp.data()), rampSize, 1, QImage::Format_RGB32);
        painter.drawImage(QRectF(place.left() - swatchWidth - 5, place.center().y() - 3, swatchWidth, 7).toRect(),
                          colours);
        room.setTop(room.top() + place.height() + 3);
    }
    painter.restore();
}

void paintStatus(QPainter& painter, const QRectF& area, const ViewStatus& status, const Inks& inks) {
    painter.save();
    if (status.state == ViewStatus::State::Failed) {
        paintChip(painter, area, Qt::AlignCenter, status.error, inks.error, inks);
    } else if (status.state == ViewStatus::State::Exact && status.shown == 0) {
        paintChip(painter, area, Qt::AlignCenter, status.outside > 0 ? "No rows here" : "No values to show", inks.faint,
                  inks);
    }
    useSmallFont(painter);
    if (status.state == ViewStatus::State::Estimate) {
        paintChip(painter, area, Qt::AlignTop | Qt::AlignRight, "estimate from " + shareText(status.share), inks.text,
                  inks);
    }
    if (status.notPositive > 0) {
        paintChip(painter, area, Qt::AlignBottom | Qt::AlignLeft,
                  rowsText(status.notPositive) + " outside: not positive on a log axis", inks.faint, inks);
    }
    painter.restore();
}

void paintPickedRow(QPainter& painter, QPointF pixel, const Inks& inks) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(inks.paper, 3.5), QPen(inks.text, 1.5)}) {
        painter.setPen(pen);
        painter.drawEllipse(pixel, 6, 6);
        for (const QPointF ray : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
            painter.drawLine(pixel + 6 * ray, pixel + 10 * ray);
        }
    }
}

} // namespace milliard
