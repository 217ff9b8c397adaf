#include "widgets/views/annotations.h"

#include "widgets/look/wording.h"
#include <QRegularExpression>

namespace milliard {
namespace {

constexpr int inset = 8;

double swatchWidthOf(const LegendEntry& entry) {
    return entry.keyLength > 0 ? entry.keyLength : 20;
}

QString fittedText(const LegendEntry& entry, const QFontMetrics& metrics, const QRectF& area) {
    // A count with digits left out would read as another.
    static const QRegularExpression countAtEnd(R"((  [\d,]+)?$)");
    const QRegularExpressionMatch count = countAtEnd.match(entry.text);
    return metrics.elidedText(entry.text.left(count.capturedStart()), Qt::ElideMiddle,
                              qRound(area.width() * 0.8) - metrics.horizontalAdvance(count.captured())) +
           count.captured();
}

} // namespace

void paintKey(QPainter& painter, const QRect& room, std::span<const LegendEntry> entries, const Inks& inks) {
    painter.save();
    painter.setFont(smallFont(painter.font()));
    painter.setPen(inks.text);
    const QFontMetrics metrics = painter.fontMetrics();
    QRect line(room.topLeft(), QSize(room.width(), metrics.height()));
    for (std::size_t index = 0; index < entries.size(); ++index, line.translate(0, line.height())) {
        if (index + 1 < entries.size() && line.bottom() + line.height() > room.bottom()) {
            painter.setPen(inks.faint);
            painter.drawText(line, Qt::AlignVCenter, QString("and %1 more").arg(entries.size() - index));
            break;
        }
        painter.fillRect(QRect(line.left(), line.center().y() - 3, 9, 9), QColor(entries[index].ramp[rampSize / 2]));
        painter.drawText(line.adjusted(13, 0, 0, 0), Qt::AlignVCenter,
                         metrics.elidedText(entries[index].text, Qt::ElideMiddle, line.width() - 13));
    }
    painter.restore();
}

QRectF paintChip(QPainter& painter, const QRectF& room, int alignment, const QString& text, const QColor& colour,
                 const Inks& inks, double indent) {
    const int flags = alignment | Qt::TextWordWrap;
    const QRectF place = painter.boundingRect(room.adjusted(inset + indent, inset - 2, -inset, 2 - inset), flags, text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(translucent(inks.paper, 0.78));
    painter.drawRoundedRect(place.adjusted(-4 - indent, -1, 4, 1), 3, 3);
    painter.setPen(colour);
    painter.drawText(place, flags, text);
    return place;
}

void paintLegend(QPainter& painter, const QRectF& area, std::span<const LegendEntry> entries, bool isAtRight,
                 const Inks& inks) {
    painter.save();
    painter.setFont(smallFont(painter.font()));
    const QFontMetrics metrics = painter.fontMetrics();
    // It leaves most of a small view to the data.
    const auto mostLines = static_cast<std::size_t>(std::max(0.4 * area.height() / (metrics.height() + 3), 2.0));
    const std::span listed = entries.first(entries.size() > mostLines ? mostLines - 1 : entries.size());
    QRectF room = area;
    if (isAtRight) {
        double widest = 0;
        for (const LegendEntry& entry : listed) {
            widest =
                std::max(widest, swatchWidthOf(entry) + metrics.horizontalAdvance(fittedText(entry, metrics, area)));
        }
        room.setLeft(std::max(area.left(), area.right() - widest - 3 * inset));
    }
    for (const LegendEntry& entry : listed) {
        const double swatchWidth = swatchWidthOf(entry);
        const QRectF place =
            paintChip(painter, room, Qt::AlignTop, fittedText(entry, metrics, area), inks.text, inks, swatchWidth + 5);
        const double thickness = entry.keyLength > 0 ? 2 : 7;
        const QImage colours(reinterpret_cast<const uchar*>(entry.ramp.data()), rampSize, 1, QImage::Format_RGB32);
        painter.drawImage(
            QRectF(place.left() - swatchWidth - 5, place.center().y() - thickness / 2, swatchWidth, thickness).toRect(),
            colours);
        room.setTop(room.top() + place.height() + 3);
    }
    if (listed.size() < entries.size()) {
        paintChip(painter, room, Qt::AlignTop, QString("and %1 more").arg(entries.size() - listed.size()), inks.faint,
                  inks);
    }
    painter.restore();
}

void paintStatus(QPainter& painter, const QRectF& area, const ViewStatus& status, bool hasLegendAtRight,
                 const Inks& inks) {
    painter.save();
    if (status.state == ViewStatus::State::Failed) {
        paintChip(painter, area, Qt::AlignCenter, status.error, inks.error, inks);
    } else if (status.state == ViewStatus::State::Exact && status.shown == 0 && !status.showsMore) {
        paintChip(painter, area, Qt::AlignCenter, status.outside > 0 ? "No rows here" : "No values to show", inks.faint,
                  inks);
    }
    painter.setFont(smallFont(painter.font()));
    if (status.state == ViewStatus::State::Estimate) {
        paintChip(painter, area, Qt::AlignTop | (hasLegendAtRight ? Qt::AlignLeft : Qt::AlignRight),
                  "estimate from " + shareText(status.share), inks.text, inks);
    }
    QRectF room = area;
    for (const QString& problem : status.problems) {
        room.setBottom(room.bottom() - 3 -
                       paintChip(painter, room, Qt::AlignBottom, problem, inks.error, inks).height());
    }
    if (status.unplottable > 0) {
        paintChip(painter, room, Qt::AlignBottom, rowsText(status.unplottable) + " " + status.whyUnplottable,
                  inks.faint, inks);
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
