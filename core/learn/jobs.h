#pragma once

#include "core/scan/executor.h"
#include "core/scan/progress.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace milliard::learn {

/// Calls `job(number, progress)` side by side, and tells the mean of their progress.
template <class Job>
void runJobs(std::size_t count, const Executor& executor, const Progress& progress, const Job& job) {
    std::mutex telling;
    double total = 0;
    executor.forEach(count, [&](std::size_t number, std::size_t /*worker*/) {
        double told = 0;
        const Progress own(progress.stopToken(), [&](double done) {
            const std::scoped_lock lock(telling);
            total += done - std::exchange(told, done);
            progress.tell(std::min(1.0, total / static_cast<double>(count)));
        });
        own.throwIfCancelled();
        job(number, own);
        own.report(1);
    });
}

} // namespace milliard::learn
