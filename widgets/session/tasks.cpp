#include "widgets/session/tasks.h"

#include "widgets/look/wording.h"
#include "widgets/session/background_job.h"

namespace milliard {

struct Tasks::Task : BackgroundJob {
    using BackgroundJob::BackgroundJob;
};

Tasks::Tasks(Session& session) : m_session(session) {}

Tasks::~Tasks() = default;

void Tasks::start(const QString& label, Work work) {
    Task& task = m_tasks.emplace_back(
        [work = std::move(work)](const Progress& progress, const Task::Post& /*post*/) { return work(progress); },
        Task::Endings{.onCancelled = [this, label] { emit m_session.informed(label + " was cancelled."); },
                      .onFailed = [this](const std::string& message) { emit m_session.failed(sentence(message)); },
                      .onEnded = [this] { finishEnded(); }});
    task.showIn(m_session, label);
}

void Tasks::finishEnded() {
    m_tasks.remove_if([](const Task& task) { return task.hasEnded(); });
}

} // namespace milliard
