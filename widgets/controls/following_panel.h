#pragma once

#include "widgets/session/session.h"

#include <QHideEvent>
#include <QWidget>

namespace milliard {

/// A panel that follows the current table only while it is in view, and not in the middle of a drag.
class FollowingPanel : public QWidget {
protected:
    explicit FollowingPanel(Session& session) : m_session(session) {
        connect(&session, &Session::changed, this, &FollowingPanel::followIfDue);
    }

    virtual void follow(const TableState& table) = 0;
    /// Cancels the work that follow() has started.
    virtual void rest() {}

    Session& session() const { return m_session; }
    void followIfDue() {
        if (isVisible() && m_session.table() != nullptr && !m_session.document().isProvisional()) {
            follow(*m_session.table());
        }
    }

    void showEvent(QShowEvent* /*event*/) override { followIfDue(); }
    void hideEvent(QHideEvent* event) override {
        if (!event->spontaneous()) {
            rest();
        }
    }

private:
    Session& m_session;
};

} // namespace milliard
