#pragma once

#include "widgets/session/session.h"

#include <QElapsedTimer>

#include <atomic>

namespace milliard {

/// Work that the session lists for as long as this lives, so that it can be shown and cancelled.
class Activity {
public:
    Activity(Session& session, QString label, std::function<void()> cancel)
        : m_session(session), m_label(std::move(label)), m_cancel(std::move(cancel)) {
        m_age.start();
        m_session.m_activities.push_back(this);
        emit m_session.activitiesChanged();
    }

    ~Activity() {
        std::erase(m_session.m_activities, this);
        emit m_session.activitiesChanged();
    }

    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;

    const QString& label() const { return m_label; }
    qint64 milliseconds() const { return m_age.elapsed(); }
    double progress() const { return m_progress; }
    /// For any thread.
    void setProgress(double fraction) { m_progress = fraction; }

    void cancel() const {
        // A copy, because it may destroy this activity.
        std::function<void()>{m_cancel}();
    }

private:
    Session& m_session;
    QString m_label;
    std::function<void()> m_cancel;
    QElapsedTimer m_age;
    std::atomic<double> m_progress = 0;
};

} // namespace milliard
