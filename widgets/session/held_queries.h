#pragma once

#include "core/engine/request.h"

#include <QObject>

#include <set>

namespace milliard {

/// Keeps count of the askers whose queries wait for the user's word, since their table answers on request.
class HeldQueries : public QObject {
    Q_OBJECT

public:
    /// Until then nothing is held, as where there is no window.
    void enable() { m_isHolding = m_isEnabled = true; }
    bool mustWait(std::span<const Query> queries) const;

    void note(const QObject* asker, bool isWaiting);
    bool isEmpty() const { return m_askers.empty(); }

    /// Lets them go, and the queries that their answers lead to, until holdAgain().
    void release();
    void holdAgain() { m_isHolding = m_isEnabled; }

signals:
    void changed();
    void released();

private:
    bool m_isEnabled = false;
    bool m_isHolding = false;
    std::set<const QObject*> m_askers;
};

} // namespace milliard
