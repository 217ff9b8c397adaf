#pragma once

#include "core/scan/executor.h"
#include "core/table/chunk.h"

#include <algorithm>

namespace milliard {

struct ScanShape {
    /// Rows that are evaluated together. Their intermediate results should stay in the nearest caches.
    std::size_t chunkRows = 8192;
    /// A block is a run of chunks that one worker reads from end to end.
    std::size_t chunksPerBlock = 16;
    /// The system reads far around each page that is missing, which is wasted if the table does not fit in memory
    /// and the walk has jumped away. So in a large table it stays for up to this many blocks.
    std::int64_t longestRun = 256;

    std::int64_t blockRows() const { return static_cast<std::int64_t>(chunkRows * chunksPerBlock); }
    /// An empty table has one empty block.
    std::int64_t blocksIn(std::int64_t rows) const {
        return std::max<std::int64_t>(1, (rows + blockRows() - 1) / blockRows());
    }
    std::size_t blockOf(std::int64_t row) const { return static_cast<std::size_t>(row / blockRows()); }

    template <class Visit>
    void forEachChunk(RowRange block, const Visit& visit) const {
        for (std::size_t done = 0; done < block.count; done += chunkRows) {
            const std::size_t count = std::min(chunkRows, block.count - done);
            visit(block.picks != nullptr ? RowRange{block.first, count, block.picks + done}
                                         : RowRange{block.rowAt(done), count});
        }
    }
};

/// Walks a table round and round on all workers. Blocks come in a scattered order, so that any stretch of the walk is
/// a fair sample even of a sorted file, and any blockCount() blocks in a row cover the table exactly once.
class ScanDriver {
public:
    using Visitor = std::function<void(RowRange block, std::size_t worker)>;

    struct Stretch {
        std::int64_t blocks = 0;
        std::int64_t rows = 0;
    };

    ScanDriver(std::int64_t rows, ScanShape shape, const Executor& executor);

    std::int64_t blockCount() const { return m_blockCount; }

    /// Visits the next blocks: at least one, at most `blocks`, and no new one once `isEnough` says so to a worker.
    Stretch
    advance(std::int64_t blocks, const Visitor& visit, const std::function<bool()>& isEnough = [] { return false; });

private:
    RowRange blockAt(std::int64_t step) const;

    const Executor& m_executor;
    std::int64_t m_rows;
    std::int64_t m_blockRows;
    std::int64_t m_blockCount;
    /// Blocks are walked in runs of so many, and the runs are scattered.
    std::int64_t m_runBlocks;
    std::int64_t m_stride;
    std::int64_t m_step = 0;
};

} // namespace milliard
