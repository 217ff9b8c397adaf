#pragma once

#include "core/scan/executor.h"
#include "core/scan/progress.h"

#include <mutex>

namespace milliard::learn {

/// Calls `job(number, stopping)` side by side, and tells how many have ended. `stopping` only cancels.
template <class Job>
void runJobs(std::size_t count, const Executor& executor, const Progress& progress, const Job& job) {
    const Progress stopping(progress.stopToken());
    std::mutex telling;
    std::size_t ended = 0;
    executor.forEach(count, [&](std::size_t number, std::size_t /*worker*/) {
        stopping.throwIfCancelled();
        job(number, stopping);
        const std::scoped_lock lock(telling);
        progress.report(static_cast<double>(++ended) / static_cast<double>(count));
    });
}

} // namespace milliard::learn
