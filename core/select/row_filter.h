#pragma once

#include "core/expr/frame.h"

#include <atomic>

namespace milliard {

/// A bit for each row of a table, filled in chunk by chunk as scans pass. Each chunk has one writer at a time.
class RowMask {
public:
    RowMask(std::int64_t rows, std::size_t chunkRows);

    std::size_t bytes() const { return m_isKnown.size() * m_wordsPerChunk * sizeof(std::uint64_t); }

    /// The bits of the chunk that starts at `firstRow`; `compute` fills them in the first time.
    template <class Compute>
    std::span<const std::uint64_t> bitsOf(std::int64_t firstRow, const Compute& compute) {
        const std::size_t chunk = static_cast<std::size_t>(firstRow) / m_chunkRows;
        const std::span<std::uint64_t> words(&m_words[chunk * m_wordsPerChunk], m_wordsPerChunk);
        if (!m_isKnown[chunk].load(std::memory_order_acquire)) {
            compute(words);
            m_isKnown[chunk].store(true, std::memory_order_release);
        }
        return words;
    }

private:
    std::size_t m_chunkRows;
    std::size_t m_wordsPerChunk;
    std::vector<std::atomic<bool>> m_isKnown;
    std::unique_ptr<std::uint64_t[]> m_words;
};

/// Narrows frames to the rows where a condition is true.
class RowFilter {
public:
    /// Keeps every row.
    RowFilter() = default;
    /// With a mask, frames must be that mask's chunks, and the condition is evaluated only once for each.
    explicit RowFilter(StepPtr condition, std::shared_ptr<RowMask> mask = {})
        : m_condition(std::move(condition)), m_mask(std::move(mask)) {}

    Frame& apply(Frame& frame) const;

private:
    StepPtr m_condition;
    std::shared_ptr<RowMask> m_mask;
};

} // namespace milliard
