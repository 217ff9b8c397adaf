#include "core/select/row_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/select/row_set.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <bit>
#include <utility>

// Plain loops, compiled for each instruction set to get its instructions for bits.
HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

std::size_t countSetBits(std::span<const std::uint64_t> words) {
    std::size_t count = 0;
    for (const std::uint64_t word : words) {
        count += static_cast<std::size_t>(__builtin_popcountll(word));
    }
    return count;
}

constexpr std::size_t atOnce = 4;

/// Writes several places whether or not there are that many, since a branch for each would be guessed wrong.
void writeSetBits(std::span<const std::uint64_t> words, std::uint32_t first, std::uint32_t* to) {
    for (std::uint64_t word : words) {
        std::uint32_t* const end = to + __builtin_popcountll(word);
        do {
            for (std::size_t index = 0; index < atOnce; ++index, word &= word - 1) {
                *to++ = first + static_cast<std::uint32_t>(std::countr_zero(word));
            }
        } while (to < end);
        to = end;
        first += 64;
    }
}

void appendSetBits(std::span<const std::uint64_t> words, std::uint32_t first, std::vector<std::uint32_t>& places) {
    if (const std::size_t count = countSetBits(words); count > 0) {
        const std::size_t before = places.size();
        places.resize(before + count + atOnce);
        writeSetBits(words, first, &places[before]);
        places.resize(before + count);
    }
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(countSetBits);
HWY_EXPORT(appendSetBits);

void listSetBits(std::span<const std::uint64_t> words, std::uint32_t first, std::vector<std::uint32_t>& places) {
    HWY_DYNAMIC_DISPATCH(appendSetBits)(words, first, places);
}

RowSet::RowSet(std::int64_t tableRows, ScanShape shape)
    : m_shape(shape), m_blocks(shape.blocksIn(tableRows)), m_bytes(std::span(m_blocks).size_bytes()) {}

RowSet::~RowSet() {
    for (const std::atomic<const Block*>& block : m_blocks) {
        delete block.load();
    }
}

void RowSet::store(std::int64_t row, Block block) {
    const std::size_t count = block.offsets.size() + HWY_DYNAMIC_DISPATCH(countSetBits)(block.bits);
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
#endif
