#pragma once

#include "widgets/drawing/colour_scale.h"
#include "widgets/look/theme.h"

#include <QPainter>

namespace milliard {

/// The strip to the right of a plot that shows its colour scale, with room for a padlock above it.
struct ColourBar {
    /// The width that it needs, in lines of text.
    static constexpr double room = 5.4;

    QRect plotArea;
    ColourScale scale;
    QString title;
    bool isWhole = false;
    bool hasPadlock = true;

    QRect strip() const;
    QRect padlock() const;
    void paint(QPainter& painter, const Inks& inks) const;

    /// The limits after a drag, in which the nearer one moves so that the value that was grabbed follows the hand.
    Interval dragged(double fromY, double toY) const;
};

} // namespace milliard
