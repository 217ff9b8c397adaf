#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace milliard {

/// Runs all parallel work. Several threads may call it at once, and the caller works too. Each call returns when its
/// work has ended, and rethrows the first exception.
class Executor {
public:
    /// With 0, one worker for each core.
    explicit Executor(int workers = 0);
    ~Executor();

    std::size_t workers() const { return m_workers; }

    /// Calls `work(worker)` once for each worker number, side by side as far as cores are free.
    void onEveryWorker(const std::function<void(std::size_t worker)>& work) const;

    /// Calls `work(index, worker)` for every index below `count`. No two calls with one worker number overlap.
    void forEach(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work) const;

private:
    class Pool;

    std::size_t m_workers;
    std::unique_ptr<Pool> m_pool;
};

} // namespace milliard
