#pragma once

#include "core/expr/row_bits.h"
#include "core/scan/scan_driver.h"

#include <atomic>

namespace milliard {

/// Some of a table's rows, which become known block by block. For any thread.
class RowSet {
public:
    /// Few rows are listed, and many get a bit each.
    struct Block {
        /// From the block's first row, rising.
        std::vector<std::uint32_t> offsets;
        /// Each chunk starts on a new word.
        std::vector<std::uint64_t> bits;

        bool isListed() const { return bits.empty(); }
    };

    RowSet(std::int64_t tableRows, ScanShape shape);
    ~RowSet();

    /// Of the block that holds `row`; null while it is not known.
    const Block* find(std::int64_t row) const { return m_blocks[m_shape.blockOf(row)].load(std::memory_order_acquire); }
    /// Lists the rows of `block` if they are few. A block that is known already stays as it is.
    void store(std::int64_t row, Block block);

    /// The rows among `rows`, as offsets from its first. False unless their blocks are all listed.
    bool list(RowRange rows, std::vector<std::uint32_t>& picks) const;

    bool isComplete() const { return m_known == m_blocks.size(); }
    /// Of the blocks that are known.
    std::int64_t count() const { return m_count; }
    std::size_t bytes() const { return m_bytes; }

private:
    ScanShape m_shape;
    std::vector<std::atomic<const Block*>> m_blocks;
    std::atomic<std::size_t> m_known = 0;
    std::atomic<std::int64_t> m_count = 0;
    std::atomic<std::size_t> m_bytes;
};

} // namespace milliard
