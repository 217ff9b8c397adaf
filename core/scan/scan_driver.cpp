#include "core/scan/scan_driver.h"

#include <algorithm>
#include <atomic>
#include <numbers>
#include <numeric>

namespace milliard {
namespace {

/// Enough that part of the walk is still a fair sample.
constexpr std::int64_t fewestRuns = 128;

/// Steps of the golden section leave the most even gaps, and a stride with no common factor reaches every block.
std::int64_t scatteringStride(std::int64_t blocks) {
    auto stride = static_cast<std::int64_t>(static_cast<double>(blocks) / std::numbers::phi);
    while (std::gcd(stride, blocks) != 1) {
        ++stride;
    }
    return stride;
}

} // namespace

ScanDriver::ScanDriver(std::int64_t rows, ScanShape shape, const Executor& executor)
    : m_executor(executor), m_rows(rows), m_blockRows(shape.blockRows()), m_blockCount(shape.blocksIn(rows)),
      m_runBlocks(std::clamp<std::int64_t>(m_blockCount / fewestRuns, 1, shape.longestRun)),
      m_stride(scatteringStride(m_blockCount / m_runBlocks)) {}

RowRange ScanDriver::blockAt(std::int64_t step) const {
    const std::int64_t runs = m_blockCount / m_runBlocks;
    const std::int64_t place = step % m_blockCount;
    const std::int64_t run = place / m_runBlocks;
    // The blocks that fill no run come last, where they are.
    const std::int64_t block =
        run < runs ? static_cast<std::int64_t>(__int128{run} * m_stride % runs) * m_runBlocks + place % m_runBlocks
                   : place;
    const std::int64_t first = block * m_blockRows;
    return {first, static_cast<std::size_t>(std::min(m_blockRows, m_rows - first))};
}

ScanDriver::Stretch ScanDriver::advance(std::int64_t blocks, const Visitor& visit,
                                        const std::function<bool()>& isEnough) {
    std::atomic<std::int64_t> claimed = 0;
    std::atomic<std::int64_t> rows = 0;
    m_executor.onEveryWorker([&](std::size_t worker) {
        // A block that was claimed is always finished, so the stretch has no holes.
        for (std::int64_t offset = claimed++; offset < blocks; offset = isEnough() ? blocks : claimed++) {
            const RowRange block = blockAt(m_step + offset);
            visit(block, worker);
            rows += static_cast<std::int64_t>(block.count);
        }
    });
    const Stretch stretch{std::min(claimed.load(), blocks), rows};
    m_step = (m_step + stretch.blocks) % m_blockCount;
    return stretch;
}

} // namespace milliard
