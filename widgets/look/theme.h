#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

namespace milliard {

enum class Theme : std::uint8_t { System, Light, Dark };

/// For the whole application.
void applyTheme(Theme theme);
QPalette paletteOf(Theme theme);

/// The colours of plots and notices that go with a palette.
struct Inks {
    explicit Inks(const QPalette& palette);

    bool isDark;
    /// Behind the data, and around the axes.
    QColor paper;
    QColor margin;
    QColor text;
    QColor faint;
    QColor rule;
    QColor accent;
    QColor error;
};

/// `share` of the way from one colour to the other.
QColor mixed(const QColor& from, const QColor& to, double share);
QColor translucent(QColor colour, double opacity);

/// For ticks, legends and the like.
QFont smallFont(QFont font);

} // namespace milliard
