#pragma once

#include "core/engine/scan_job.h"
#include "core/scan/scan_driver.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace milliard {

/// Decides what runs. Scans share one pass for each table, and the passes take turns on one thread, which drives the
/// executor. Work with an order of its own, such as a stream, gets a thread to itself. For any thread.
class Scheduler {
public:
    /// Returns the exact result, which is empty for a stream.
    using Task = std::function<std::shared_ptr<const Result>(const Reply&, const Progress&)>;

    Scheduler(ScanShape shape, const Executor& executor);

    void scan(ScanJob job);
    void run(Task task, Reply reply);

private:
    struct TaskThread {
        std::atomic<bool> hasEnded = false;
        std::jthread thread;
    };

    void drivePasses(const std::stop_token& stop);

    ScanShape m_shape;
    const Executor& m_executor;
    std::mutex m_mutex;
    std::condition_variable_any m_arrival;
    std::vector<ScanJob> m_arrived;
    // The threads come last, so that they end before anything that they use.
    std::list<TaskThread> m_tasks;
    std::jthread m_passThread;
};

} // namespace milliard
