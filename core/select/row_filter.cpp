#include "core/select/row_filter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace milliard {
namespace {

void packTrue(const Chunk& condition, std::span<std::uint64_t> words) {
    static_assert(std::endian::native == std::endian::little);
    std::ranges::fill(words, 0);
    auto* bytes = reinterpret_cast<std::uint8_t*>(words.data());
    const std::uint8_t* flags = condition.values<std::uint8_t>().data();
    const std::uint8_t* nulls = nullFlags(condition);
    const auto packEight = [&](std::size_t row, std::size_t count) {
        std::uint64_t isSet = 0;
        std::uint64_t isNull = 0;
        std::memcpy(&isSet, flags + row, count);
        std::memcpy(&isNull, nulls + row, count);
        // The product gathers the low bit of each byte in the top byte.
        bytes[row / 8] = static_cast<std::uint8_t>((isSet & ~isNull & 0x0101010101010101) * 0x0102040810204080 >> 56);
    };
    const std::size_t whole = condition.size / 8 * 8;
    for (std::size_t row = 0; row < whole; row += 8) {
        packEight(row, 8);
    }
    if (whole < condition.size) {
        packEight(whole, condition.size - whole);
    }
}

} // namespace

Frame& RowFilter::apply(Frame& frame) const {
    if (!condition) {
        return frame;
    }
    return frame.subset(condition->key, [this, &frame](std::vector<std::uint32_t>& places) {
        std::array<std::uint64_t, wordsFor(maxChunkRows)> storage;
        const std::span<std::uint64_t> words = std::span(storage).first(wordsFor(frame.size()));
        packTrue(frame.evaluate(*condition), words);
        places.clear();
        listSetBits(words, 0, places);
    });
}

BlockWalk::BlockWalk(const RowFilter& filter, ScanShape shape, RowRange block)
    : m_filter(filter), m_shape(shape), m_block(block),
      m_members(filter.members ? filter.members->find(block.first) : nullptr) {
    static const std::vector<std::uint32_t> none;
    if (!filter.skips.empty() && filter.skips[shape.blockOf(block.first)]) {
        m_picks = &none;
        return;
    }
    if (filter.candidates) {
        m_picks = &filter.candidates->find(block.first)->offsets;
    }
    if (m_members != nullptr && m_members->isListed() && m_members->offsets.size() <= rowsToRead()) {
        m_picks = &m_members->offsets;
    }
}

void BlockWalk::takeFrom(Frame& chunk, const Taker& take) {
    const auto choose = [&](std::vector<std::uint32_t>& places) {
        const std::size_t count = wordsFor(m_shape.chunkRows);
        const std::size_t first =
            static_cast<std::size_t>(chunk.range().first - m_block.first) / m_shape.chunkRows * count;
        if (m_members == nullptr) {
            m_found.bits.resize(count * m_shape.chunksPerBlock);
            packTrue(chunk.evaluate(*m_filter.condition), std::span(m_found.bits).subspan(first, count));
            m_rowsTested += chunk.size();
        }
        places.clear();
        listSetBits(std::span((m_members != nullptr ? *m_members : m_found).bits).subspan(first, count), 0, places);
    };
    if (Frame& chosen = m_filter.condition ? chunk.subset(m_filter.condition->key, choose) : chunk; chosen.size() > 0) {
        take(chosen);
    }
}

void BlockWalk::finish() {
    // Of the walks that share a condition, only the first tests it.
    if (m_filter.members && m_rowsTested == m_block.count) {
        m_filter.members->store(m_block.first, std::move(m_found));
    }
}

void BlockWalk::run(Frame& frame, const Taker& take) {
    if (!needsEveryChunk()) {
        runOverPicks(frame, take);
        return;
    }
    m_shape.forEachChunk(m_block, [&](RowRange chunk) {
        frame.moveTo(chunk);
        takeFrom(frame, take);
    });
    finish();
}

void BlockWalk::runOverPicks(Frame& frame, const Taker& take) {
    const bool areMembers = m_members != nullptr && m_picks == &m_members->offsets;
    const bool findsMembers = m_filter.members && m_members == nullptr && m_filter.candidates &&
                              !m_filter.areCandidatesWindowed &&
                              m_picks == &m_filter.candidates->find(m_block.first)->offsets;
    m_shape.forEachChunk({m_block.first, m_picks->size(), m_picks->data()}, [&](RowRange picks) {
        frame.moveTo(picks);
        Frame& chosen = areMembers ? frame : m_filter.apply(frame);
        for (std::size_t index = 0; findsMembers && index < chosen.size(); ++index) {
            m_found.offsets.push_back(static_cast<std::uint32_t>(chosen.rowAt(index) - m_block.first));
        }
        if (chosen.size() > 0) {
            take(chosen);
        }
    });
    if (findsMembers) {
        m_filter.members->store(m_block.first, std::move(m_found));
    }
}

} // namespace milliard
