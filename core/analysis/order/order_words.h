#pragma once

#include "core/analysis/order/entry_sorter.h"

#include <bit>

namespace milliard {

// Values as 64-bit words that compare as the values do, with nulls last. A string, and a 64-bit integer with its null,
// can need several words, which are looked at only while rows are tied.

inline constexpr std::uint64_t nullWord = UINT64_MAX;
inline constexpr std::uint64_t highestBit = std::uint64_t{1} << 63;

/// Of a number that is not NaN. The two zeros get one word.
inline std::uint64_t wordOf(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
    return bits ^ (static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> 63) | highestBit);
}

inline double doubleOf(std::uint64_t word) {
    return std::bit_cast<double>(word >= highestBit ? word ^ highestBit : ~word);
}

/// A word for each value. `depth` counts the words that came before.
void orderWords(const Chunk& values, bool isDescending, std::size_t depth, std::span<std::uint64_t> words);

/// The number that has this first word in rising order.
Value valueOfWord(std::uint64_t word, DataType type);

/// Whether values that tie in `word` may still differ.
bool hasMoreWords(DataType type, bool isDescending, std::size_t depth, std::uint64_t word);

/// An entry of each word and its row of `frame`.
void entriesOf(const Frame& frame, std::span<const std::uint64_t> words, std::span<Entry> entries);

/// Room for what is computed of one chunk, which is left uninitialised.
template <class T>
class ChunkRoom {
public:
    std::span<T> first(std::size_t count) { return {reinterpret_cast<T*>(m_bytes.data()), count}; }

private:
    alignas(64) std::array<std::byte, maxChunkRows * sizeof(T)> m_bytes;
};

} // namespace milliard
