#pragma once

#include "widgets/look/colour_maps.h"
#include "widgets/look/theme.h"
#include "widgets/views/view_status.h"

#include <QPainter>

namespace milliard {

struct LegendEntry {
    QString text;
    Ramp ramp;
};

// Small labels over a plot's area. They take no room from it.
void paintLegend(QPainter& painter, const QRectF& area, std::span<const LegendEntry> entries, const Inks& inks);
void paintStatus(QPainter& painter, const QRectF& area, const ViewStatus& status, const Inks& inks);

void paintPickedRow(QPainter& painter, QPointF pixel, const Inks& inks);

} // namespace milliard
