#pragma once

#include "widgets/session/session.h"

namespace milliard {

/// Qt drops all but the last of the mouse's moves that come while the window is busy, which would cut a lasso's corners
/// or lose it whole. This turns that off whenever a lasso may begin, since after the press it can be too late.
class EveryMove : public QObject {
public:
    EveryMove(Session& session, QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void apply();

    Session& m_session;
    /// It drags something other than a plot, or has left the window, perhaps to resize it.
    bool m_isHandElsewhere = false;
};

} // namespace milliard
