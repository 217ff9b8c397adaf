#include "widgets/session/tasks.h"

#include "widgets/look/wording.h"
#include "widgets/session/activity.h"

#include <thread>

namespace milliard {

struct Tasks::Task {
    Task(Session& session, const QString& label) : activity(session, label, [this] { thread.request_stop(); }) {}

    Activity activity;
    Sequel sequel = [] {};
    std::atomic<bool> hasEnded = false;
    std::jthread thread;
};

Tasks::Tasks(Session& session) : m_session(session) {}

Tasks::~Tasks() = default;

void Tasks::start(const QString& label, Work work) {
    Task& task = m_tasks.emplace_back(m_session, label);
    task.thread = std::jthread([this, &task, work = std::move(work)](const std::stop_token& stop) {
        try {
            task.sequel = work(Progress(stop, [&task](double fraction) { task.activity.setProgress(fraction); }));
        } catch (const Cancelled&) {
            task.sequel = [this, &task] { emit m_session.informed(task.activity.label() + " was cancelled."); };
        } catch (const std::exception& error) {
            task.sequel = [this, message = sentence(error.what())] { emit m_session.failed(message); };
        }
        task.hasEnded = true;
        QMetaObject::invokeMethod(this, &Tasks::finishEnded, Qt::QueuedConnection);
    });
}

void Tasks::finishEnded() {
    const auto ended = std::ranges::find_if(m_tasks, [](const Task& task) { return task.hasEnded.load(); });
    if (ended != m_tasks.end()) {
        std::list<Task> finishing;
        finishing.splice(finishing.end(), m_tasks, ended);
        finishing.front().sequel();
    }
}

} // namespace milliard
