#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace milliard::aggregate {

using Word = std::uint64_t;

/// A bit for each of a pass's different keys.
using KeySet = std::uint32_t;

constexpr bool isWithin(KeySet part, KeySet whole) {
    return (part & ~whole) == 0;
}

/// Records go from table to table so many at a time, which keeps them in the nearest cache.
inline constexpr std::size_t batchSize = 512;

/// Rows, or the partial results of groups, as columns of words: those of the keys, the count, and the other measures.
struct RecordSpan {
    const Word* first = nullptr;
    std::size_t pitch = 0;
    std::size_t size = 0;

    const Word* column(std::size_t index) const { return first + index * pitch; }

    template <class Visit>
    void forEachBatch(const Visit& visit) const {
        for (std::size_t done = 0; done < size; done += batchSize) {
            visit(RecordSpan{first + done, pitch, std::min(batchSize, size - done)});
        }
    }
};

/// Room for records.
class Records {
public:
    /// A cache line between the columns keeps them in different sets of the cache, and lets a vector reach past the
    /// end.
    Records(std::size_t columns, std::size_t capacity) : m_pitch(capacity + 8), m_words(columns * m_pitch) {}

    std::size_t size() const { return m_size; }
    RecordSpan all() const { return {m_words.data(), m_pitch, m_size}; }

    /// Where a column's next words go. They count once grow() is called.
    Word* endOf(std::size_t column) { return &m_words[column * m_pitch + m_size]; }
    void grow(std::size_t count) { m_size += count; }
    void clear() { m_size = 0; }

    void append(const RecordSpan& records) {
        for (std::size_t column = 0; column < m_words.size() / m_pitch; ++column) {
            std::copy_n(records.column(column), records.size, endOf(column));
        }
        grow(records.size);
    }

private:
    std::size_t m_pitch;
    std::vector<Word> m_words;
    std::size_t m_size = 0;
};

/// The bits of one column that belong to some keys.
struct KeyWord {
    std::size_t column = 0;
    Word mask = 0;
};

inline constexpr Word mixingFactor = 0x9e37'79b9'7f4a'7c15;
inline constexpr Word finishingFactor = 0xd6e8'feb8'6659'fd93;

/// Takes one more word into a hash. The model of collisions needs hashes that are as good as random, even of keys that
/// count up, so it takes finishHash() too.
constexpr Word mixHash(Word hash, Word word) {
    const Word product = (hash ^ word) * mixingFactor;
    return product ^ product >> 32;
}

/// Its upper bits are the good ones.
constexpr Word finishHash(Word hash) {
    return hash * finishingFactor;
}

} // namespace milliard::aggregate
