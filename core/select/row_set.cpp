#include "core/select/row_set.h"

#include <utility>

namespace milliard {

RowSet::RowSet(std::int64_t tableRows, ScanShape shape)
    : m_shape(shape), m_blocks(shape.blocksIn(tableRows)), m_bytes(std::span(m_blocks).size_bytes()) {}

RowSet::~RowSet() {
    for (const std::atomic<const Block*>& block : m_blocks) {
        delete block.load();
    }
}

void RowSet::store(std::int64_t row, Block block) {
    const std::size_t count = block.offsets.size() + countSetBits(block.bits);
    if (!block.isListed() && count * sizeof(std::uint32_t) <= std::span(block.bits).size_bytes()) {
        const std::vector<std::uint64_t> bits = std::exchange(block.bits, {});
        const std::size_t words = wordsFor(m_shape.chunkRows);
        for (std::size_t chunk = 0; chunk * words < bits.size(); ++chunk) {
            listSetBits(std::span(bits).subspan(chunk * words, words),
                        static_cast<std::uint32_t>(chunk * m_shape.chunkRows), block.offsets);
        }
    }
    block.offsets.shrink_to_fit();
    const std::size_t bytes = sizeof block + std::span(block.offsets).size_bytes() + std::span(block.bits).size_bytes();
    const auto* stored = new Block(std::move(block));
    if (const Block* none = nullptr; !m_blocks[m_shape.blockOf(row)].compare_exchange_strong(none, stored)) {
        delete stored;
        return;
    }
    m_count += static_cast<std::int64_t>(count);
    m_bytes += bytes;
    ++m_known;
}

bool RowSet::list(RowRange rows, std::vector<std::uint32_t>& picks) const {
    picks.clear();
    const std::int64_t end = rows.rowAt(rows.count);
    for (std::int64_t first = rows.first - rows.first % m_shape.blockRows(); first < end;
         first += m_shape.blockRows()) {
        const Block* block = find(first);
        if (block == nullptr || !block->isListed()) {
            return false;
        }
        for (auto offset = std::lower_bound(block->offsets.begin(), block->offsets.end(), rows.first - first);
             offset != block->offsets.end() && first + *offset < end; ++offset) {
            picks.push_back(static_cast<std::uint32_t>(first + *offset - rows.first));
        }
    }
    return true;
}

} // namespace milliard
