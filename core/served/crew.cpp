#include "core/served/crew.h"

namespace milliard::served {

Crew::~Crew() {
    for (std::jthread& thread : m_threads) {
        thread.request_stop();
        if (thread.get_id() == std::this_thread::get_id()) {
            thread.detach();
        }
    }
}

void Crew::post(std::function<void()> job, bool isUrgent) {
    const std::scoped_lock lock(m_queue->mutex);
    if (m_queue->resting <= m_queue->jobs.size() && m_threads.size() < m_mostThreads) {
        m_threads.emplace_back([queue = m_queue](const std::stop_token& closing) { queue->work(closing); });
    }
    m_queue->jobs.insert(isUrgent ? m_queue->jobs.begin() : m_queue->jobs.end(), std::move(job));
    m_queue->arrival.notify_one();
}

void Crew::Queue::work(const std::stop_token& closing) {
    while (true) {
        std::unique_lock lock(mutex);
        ++resting;
        if (!arrival.wait(lock, closing, [this] { return !jobs.empty(); })) {
            return;
        }
        --resting;
        const std::function<void()> job = std::move(jobs.front());
        jobs.pop_front();
        lock.unlock();
        job();
    }
}

} // namespace milliard::served
