#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace milliard {

/// Runs all parallel work. Several threads may call it at once, and the caller works too. Each call returns when its
/// work has ended, and rethrows the first exception.
class Executor {
public:
    /// Threads of its own are started for each call, and inherit the caller's priority.
    enum class Threads : bool { Pooled, OfItsOwn };

    /// With 0, one worker for each core.
    explicit Executor(int workers = 0, Threads threads = Threads::Pooled);
    ~Executor();

    std::size_t workers() const { return m_workers; }

    /// Calls `work(worker)` once for each worker number, side by side as far as cores are free.
    void onEveryWorker(const std::function<void(std::size_t worker)>& work) const;

    /// Calls `work(index, worker)` for every index below `count`. No two calls with one worker number overlap.
    void forEach(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work) const;

private:
    class Pool;

    void run(std::size_t count, const std::function<void(std::size_t worker)>& work) const;

    std::size_t m_workers;
    /// Null with threads of its own.
    std::unique_ptr<Pool> m_pool;
};

} // namespace milliard
