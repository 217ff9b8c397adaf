#pragma once

#include <QPointF>

#include <functional>

namespace milliard {

/// What one drag of the mouse does. It ends in exactly one of `finish` and `cancel`.
struct Drag {
    std::function<void(QPointF pixel)> move;
    std::function<void()> finish = [] {};
    std::function<void()> cancel = [] {};
};

} // namespace milliard
