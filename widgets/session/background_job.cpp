#include "widgets/session/background_job.h"

#include <QPointer>

namespace milliard {

BackgroundJob::BackgroundJob(Work work, Endings endings)
    : m_endings(std::move(endings)),
      m_thread([this, work = std::move(work)](const std::stop_token& stop) { post(lastNewsOf(work, stop), true); }) {}

void BackgroundJob::showIn(Session& session, const QString& label, const std::function<void()>& onCancel) {
    if (m_activity) {
        return;
    }
    auto activity = std::make_unique<Activity>(session, label, [this, onCancel] {
        m_thread.request_stop();
        onCancel();
    });
    const std::scoped_lock lock(m_mutex);
    activity->setProgress(m_progress);
    m_activity = std::move(activity);
}

void BackgroundJob::drop() {
    m_isDropped = true;
    m_thread.request_stop();
}

BackgroundJob::News BackgroundJob::lastNewsOf(const Work& work, const std::stop_token& stop) {
    const Progress progress(stop, [this](double fraction) {
        const std::scoped_lock lock(m_mutex);
        m_progress = fraction;
        if (m_activity) {
            m_activity->setProgress(fraction);
        }
    });
    try {
        return work(progress, [this](News news) { post(std::move(news), false); });
    } catch (const Cancelled&) {
        return m_endings.onCancelled;
    } catch (const std::exception& error) {
        return std::bind_front(m_endings.onFailed, std::string(error.what()));
    }
}

void BackgroundJob::post(News news, bool isLast) {
    const std::scoped_lock lock(m_mutex);
    m_news = std::move(news);
    m_isNewsLast = isLast;
    QMetaObject::invokeMethod(this, &BackgroundJob::deliver, Qt::QueuedConnection);
}

void BackgroundJob::deliver() {
    std::unique_lock lock(m_mutex);
    const News news = std::exchange(m_news, {});
    const bool isLast = std::exchange(m_isNewsLast, false);
    lock.unlock();

    const QPointer<BackgroundJob> self(this);
    if (news && !m_isDropped) {
        news();
    }
    if (isLast && self != nullptr) {
        m_hasEnded = true;
        // A copy, because it may destroy this job.
        std::function<void()>{m_endings.onEnded}();
    }
}

} // namespace milliard
