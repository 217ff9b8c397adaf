#pragma once

#include <QPointF>

#include <functional>

namespace milliard {

/// What one drag of the mouse does. It ends in exactly one of `finish` and `cancel`.
struct Drag {
    std::function<void(QPointF pixel)> move;
    std::function<void()> finish = [] {};
    std::function<void()> cancel = [] {};
    /// Any other gets only the last of the moves that came together.
    bool takesEveryMove = false;
};

} // namespace milliard
