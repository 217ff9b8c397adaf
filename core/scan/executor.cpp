#include "core/scan/executor.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace milliard {

#ifdef __SANITIZE_THREAD__
/// Distributions do not instrument oneTBB, so the thread sanitizer cannot see it synchronise.
constexpr bool mayUsePool = false;
#else
constexpr bool mayUsePool = true;
#endif

class Executor::Pool {
public:
    // The arena always has room for a second caller, who would otherwise wait for the first one's work to end.
    explicit Pool(int workers) : m_arena(std::min(workers, tbb::info::default_concurrency()) + 1, 2) {}

    void run(std::size_t count, const std::function<void(std::size_t)>& work) {
        m_arena.execute([&] {
            // Isolated, so that a scan which waits for its last chunk does not pick up part of a long import.
            tbb::this_task_arena::isolate(
                [&] { tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner()); });
        });
    }

private:
    tbb::task_arena m_arena;
};

Executor::Executor(int workers, Threads threads)
    : m_workers(static_cast<std::size_t>(workers > 0 ? workers : tbb::info::default_concurrency())),
      m_pool(mayUsePool && threads == Threads::Pooled ? std::make_unique<Pool>(static_cast<int>(m_workers)) : nullptr) {
}

Executor::~Executor() = default;

void Executor::run(std::size_t count, const std::function<void(std::size_t)>& work) const {
    if (m_pool) {
        m_pool->run(count, work);
        return;
    }
    std::vector<std::future<void>> others;
    for (std::size_t worker = 1; worker < count; ++worker) {
        others.push_back(std::async(std::launch::async, std::cref(work), worker));
    }
    work(0);
    for (std::future<void>& other : others) {
        other.get();
    }
}

void Executor::onEveryWorker(const std::function<void(std::size_t)>& work) const {
    run(m_workers, work);
}

void Executor::forEach(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) const {
    std::atomic<std::size_t> next = 0;
    run(std::clamp<std::size_t>(count, 1, m_workers), [&](std::size_t worker) {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                work(index, worker);
            }
        } catch (...) {
            next = count;
            throw;
        }
    });
}

} // namespace milliard
