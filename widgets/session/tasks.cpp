#include "widgets/session/tasks.h"

#include "widgets/look/wording.h"
#include "widgets/session/background_job.h"

namespace milliard {

Tasks::Tasks(Session& session) : m_session(session) {}

Tasks::~Tasks() = default;

void Tasks::start(const QString& label, Work work) {
    BackgroundJob& task = m_tasks.emplace_back(
        [work = std::move(work)](const Progress& progress, const BackgroundJob::Post& /*post*/) {
            return work(progress);
        },
        BackgroundJob::Endings{
            .onCancelled = [this, label] { emit m_session.informed(label + " was cancelled."); },
            .onFailed = [this](const std::string& message) { emit m_session.failed(sentence(message)); },
            .onEnded = [this] { m_tasks.remove_if(std::mem_fn(&BackgroundJob::hasEnded)); }});
    task.showIn(m_session, label);
}

void Tasks::dropAll() {
    std::ranges::for_each(m_tasks, &BackgroundJob::drop);
}

} // namespace milliard
