#pragma once

#include "core/insight/clumps/clumps.h"
#include "widgets/session/tasks.h"
#include "widgets/views/view.h"

namespace milliard {

/// Selects the clump under a click. It holds that clump, for the wheel to move its level, until anything else is done.
class Wand {
public:
    explicit Wand(View& view) : m_view(view), m_tasks(view.session()) {}

    void clickAt(QPointF pixel, Combine how);
    /// False if the wheel is free to zoom there.
    bool turn(QPointF pixel, double notches);
    bool holdsClump() const;
    /// Also gives up a click that is still being answered.
    void letGo();
    void paint(QPainter& painter, const Pane& pane) const;

private:
    struct Held {
        clumps::Catch caught;
        Point click;
        std::function<Command(const Selection&)> select;
        /// The step that each level starts from, so that all are one step of undo.
        std::size_t stepBefore = 0;
        double level = 0;
        /// As the latest level left them.
        Workspace workspace;
        Digest history;
    };

    int level() const { return qRound(m_held->level); }
    void applyLevel();
    QRectF boundsAt(int level, const Pane& pane) const;

    View& m_view;
    std::optional<Held> m_held;
    Tasks m_tasks;
};

} // namespace milliard
