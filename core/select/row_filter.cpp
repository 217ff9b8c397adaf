#include "core/select/row_filter.h"

#include <algorithm>

namespace milliard {

Frame& RowFilter::apply(Frame& frame) const {
    if (!condition) {
        return frame;
    }
    return frame.subset(condition->key,
                        [&](std::span<std::uint64_t> bits) { setBitsWhereTrue(frame.evaluate(*condition), bits); });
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
    const auto choose = [&](std::span<std::uint64_t> bits) {
        const std::size_t words = wordsFor(m_shape.chunkRows);
        const std::size_t first =
            static_cast<std::size_t>(chunk.range().first - m_block.first) / m_shape.chunkRows * words;
        if (m_members != nullptr) {
            std::copy_n(&m_members->bits[first], bits.size(), bits.begin());
            return;
        }
        setBitsWhereTrue(chunk.evaluate(*m_filter.condition), bits);
        m_found.bits.resize(words * m_shape.chunksPerBlock);
        std::ranges::copy(bits, &m_found.bits[first]);
        m_rowsTested += chunk.size();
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
        m_found.offsets.reserve(findsMembers ? m_picks->size() : 0);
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
