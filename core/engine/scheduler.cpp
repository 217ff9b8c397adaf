#include "core/engine/scheduler.h"

#include "core/engine/shared_pass.h"

#include <algorithm>

namespace milliard {

Scheduler::Scheduler(ScanShape shape, const Executor& executor)
    : m_shape(shape), m_executor(executor), m_passThread([this](const std::stop_token& stop) { drivePasses(stop); }) {}

void Scheduler::scan(ScanJob job) {
    const std::lock_guard lock(m_mutex);
    m_arrived.push_back(std::move(job));
    m_arrival.notify_one();
}

void Scheduler::run(Task task, Reply reply) {
    const std::lock_guard lock(m_mutex);
    m_tasks.remove_if([](const TaskThread& earlier) { return earlier.hasEnded.load(); });
    TaskThread& started = m_tasks.emplace_back();
    started.thread =
        std::jthread([&started, task = std::move(task), reply = std::move(reply)](const std::stop_token& closing) {
            std::stop_source either;
            const std::stop_callback onClosing(closing, [&] { either.request_stop(); });
            const std::stop_callback onCancel(reply.stopToken(), [&] { either.request_stop(); });
            try {
                reply.send({Answer::Status::Exact, task(reply, Progress(either.get_token()))});
            } catch (...) {
                reply.sendFailure(std::current_exception());
            }
            started.hasEnded = true;
        });
}

void Scheduler::drivePasses(const std::stop_token& stop) {
    std::list<SharedPass> passes;
    while (true) {
        std::vector<ScanJob> arrived;
        {
            std::unique_lock lock(m_mutex);
            m_arrival.wait(lock, stop, [&] { return !m_arrived.empty() || !passes.empty(); });
            arrived.swap(m_arrived);
        }
        for (ScanJob& job : arrived) {
            const auto running = std::ranges::find(passes, job.table.get(), &SharedPass::table);
            (running != passes.end() ? *running : passes.emplace_back(job.table, m_shape, m_executor))
                .admit(std::move(job));
        }
        if (stop.stop_requested()) {
            return;
        }
        passes.remove_if([](SharedPass& pass) {
            pass.runSlice();
            return pass.isIdle();
        });
    }
}

} // namespace milliard
