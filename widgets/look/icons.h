#pragma once

#include <QIcon>

namespace milliard {

/// One of resources/icons, drawn at any size in the text colour of the palette at that moment.
QIcon themedIcon(const QString& name);

QIcon colourDot(const QColor& colour);

} // namespace milliard
