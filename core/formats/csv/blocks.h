#pragma once

#include "core/scan/executor.h"
#include "core/scan/progress.h"

#include <algorithm>

namespace milliard::csv {

/// How many blocks are worked on between two looks at their results.
inline std::size_t blocksPerWave(const Executor& executor) {
    return 4 * executor.workers();
}

/// Calls `work(block)` in parallel, and then `collect(block)` in order on this thread, a wave of blocks at a time.
/// `block % blocksPerWave(executor)` can thus index the results on their way from one to the other.
template <class Work, class Collect>
void forEachBlock(std::size_t blocks, const Executor& executor, const Progress& progress, Work work, Collect collect) {
    for (std::size_t first = 0; first < blocks; first += blocksPerWave(executor)) {
        const std::size_t count = std::min(blocksPerWave(executor), blocks - first);
        executor.forEach(count, [&](std::size_t index, std::size_t /*worker*/) { work(first + index); });
        for (std::size_t block = first; block < first + count; ++block) {
            collect(block);
        }
        progress.report(static_cast<double>(first + count) / static_cast<double>(blocks));
    }
}

} // namespace milliard::csv
