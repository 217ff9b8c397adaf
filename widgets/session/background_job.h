#pragma once

#include "widgets/session/activity.h"

#include <mutex>
#include <thread>

namespace milliard {

/// Blocking work on a thread of its own, which sends news to the GUI thread. To destroy it cancels it, and waits.
class BackgroundJob : public QObject {
public:
    /// It is called on the GUI thread, unless a later one has come by then.
    using News = std::function<void()>;
    using Post = std::function<void(News)>;
    /// It may post estimates, and returns the last news.
    using Work = std::function<News(const Progress&, const Post&)>;

    /// They are called on the GUI thread, and may destroy the job.
    struct Endings {
        /// These two stand in for the last news of work that throws.
        News onCancelled = [] {};
        std::function<void(const std::string& message)> onFailed;
        /// After the last news, even of a job that was dropped.
        std::function<void()> onEnded;
    };

    BackgroundJob(Work work, Endings endings);

    /// From now on it is among the session's activities, unless it is already. There the user can cancel it, which
    /// also calls `onCancel`.
    void showIn(Session& session, const QString& label, const std::function<void()>& onCancel = [] {});
    /// Cancels it, and no more of its news is called.
    void drop();
    bool hasEnded() const { return m_hasEnded; }

private:
    News lastNewsOf(const Work& work, const std::stop_token& stop);
    void post(News news, bool isLast);
    void deliver();

    const Endings m_endings;
    bool m_isDropped = false;
    bool m_hasEnded = false;

    /// It guards the four that follow.
    std::mutex m_mutex;
    News m_news;
    bool m_isNewsLast = false;
    double m_progress = 0;
    std::unique_ptr<Activity> m_activity;

    std::jthread m_thread;
};

} // namespace milliard
