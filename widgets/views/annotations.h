#pragma once

#include "widgets/look/colour_maps.h"
#include "widgets/look/theme.h"
#include "widgets/views/view_status.h"

#include <QPainter>

namespace milliard {

struct LegendEntry {
    QString text;
    Ramp ramp;
    /// In pixels: a line of this length stands in place of the ramp.
    double keyLength = 0;
};

/// A list of colours beside a plot, and the width that it needs in lines of text.
void paintKey(QPainter& painter, const QRect& room, std::span<const LegendEntry> entries, const Inks& inks);
inline constexpr double keyRoom = 6.5;

// Small labels over a plot's area. They take no room from it.
/// Returns where the text went. `indent` leaves room at its left.
QRectF paintChip(QPainter& painter, const QRectF& room, int alignment, const QString& text, const QColor& colour,
                 const Inks& inks, double indent = 0);
void paintLegend(QPainter& painter, const QRectF& area, std::span<const LegendEntry> entries, bool isAtRight,
                 const Inks& inks);
void paintStatus(QPainter& painter, const QRectF& area, const ViewStatus& status, bool hasLegendAtRight,
                 const Inks& inks);

void paintPickedRow(QPainter& painter, QPointF pixel, const Inks& inks);

} // namespace milliard
