#pragma once

#include "core/engine/scan_job.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace milliard {

class SharedPass;

/// Decides what runs. One thread drives the executor, always for the most urgent lane: through short errands, or
/// through slices of the passes that scans share. Work with an order of its own, such as a stream, gets a thread to
/// itself. For any thread.
class Scheduler {
public:
    using Clock = std::chrono::steady_clock;
    /// Returns the exact result, which is empty for a stream.
    using Task = std::function<std::shared_ptr<const Result>(const Reply&, const Progress&)>;

    /// If it is shared, the work that has waited longest gets regular turns, whatever its lane.
    Scheduler(ScanShape shape, const Executor& executor, bool isShared = false);
    /// Whatever is left gets the answer that it was cancelled.
    ~Scheduler();

    /// `reply` is told if `work` throws or is cancelled before it starts, and otherwise is left to it.
    void post(Lane lane, Reply reply, std::function<void()> work, Clock::duration delay = {});
    void scan(ScanJob job);
    void run(Task task, Reply reply);

    void cancelChores();
    /// Of the chore that is running, once it has gone on for a while.
    std::optional<double> choreProgress() const;

    /// Nothing is running or waiting.
    bool isIdle() const;

private:
    struct Errand {
        Lane lane;
        Reply reply;
        std::function<void()> work;
        Clock::time_point due;
    };

    struct TaskThread {
        std::atomic<bool> hasEnded = false;
        std::jthread thread;
    };

    void drive(const std::stop_token& stop);
    void admitArrivals(std::list<SharedPass>& passes);
    /// The most urgent that is due, unless a pass is more so. With no pass to run either, it waits for news.
    std::optional<Errand> takeErrand(std::optional<Lane> passLane, const std::stop_token& stop);
    std::optional<Errand> takeOldestErrand();
    static void perform(const Errand& errand);
    void announce();

    ScanShape m_shape;
    const Executor& m_executor;
    bool m_isShared;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_news;
    std::atomic<bool> m_hasNews = false;
    bool m_isResting = true;
    std::atomic<bool> m_dropsChores = false;
    std::optional<double> m_choreProgress;
    std::list<Errand> m_errands;
    std::vector<ScanJob> m_arrived;
    std::list<TaskThread> m_tasks;
    std::jthread m_driver;
};

} // namespace milliard
