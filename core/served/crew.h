#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace milliard::served {

/// Threads for jobs that block, which are started as they are needed. For any thread.
class Crew {
public:
    explicit Crew(std::size_t mostThreads) : m_mostThreads(mostThreads) {}
    /// It may be called from within a job, as when that lets go of the crew's owner. Jobs that wait are dropped.
    ~Crew();

    void post(std::function<void()> job, bool isUrgent);

private:
    struct Queue {
        std::mutex mutex;
        std::condition_variable_any arrival;
        std::deque<std::function<void()>> jobs;
        std::size_t resting = 0;

        void work(const std::stop_token& closing);
    };

    std::size_t m_mostThreads;
    std::shared_ptr<Queue> m_queue = std::make_shared<Queue>();
    std::vector<std::jthread> m_threads;
};

} // namespace milliard::served
