#pragma once

#include "core/scan/executor.h"
#include "core/table/chunk.h"

#include <chrono>

namespace milliard {

struct ScanShape {
    /// Rows that are evaluated together. Their intermediate results should stay in the nearest caches.
    std::size_t chunkRows = 8192;
    /// A block is a run of chunks that one worker reads from end to end.
    std::size_t chunksPerBlock = 16;
};

/// Walks a table round and round on all workers. Blocks come in a scattered order, so that any stretch of the walk is
/// a fair sample even of a sorted file, and any blockCount() blocks in a row cover the table exactly once.
class ScanDriver {
public:
    using Clock = std::chrono::steady_clock;
    using Visitor = std::function<void(RowRange chunk, std::size_t worker)>;

    struct Stretch {
        std::int64_t blocks = 0;
        std::int64_t rows = 0;
    };

    ScanDriver(std::int64_t rows, ScanShape shape, const Executor& executor);

    std::int64_t blockCount() const { return m_blockCount; }

    /// Visits the next blocks: at least one, at most `blocks`, and no new one after `deadline`.
    Stretch advance(std::int64_t blocks, const Visitor& visit, Clock::time_point deadline = Clock::time_point::max());

private:
    RowRange blockAt(std::int64_t step) const;

    const Executor& m_executor;
    std::int64_t m_rows;
    std::size_t m_chunkRows;
    std::int64_t m_blockRows;
    std::int64_t m_blockCount;
    std::int64_t m_stride;
    std::int64_t m_step = 0;
};

} // namespace milliard
