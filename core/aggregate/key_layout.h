#pragma once

#include "core/aggregate/records.h"
#include "core/table/chunk.h"
#include "core/table/schema.h"

#include <optional>

namespace milliard::aggregate {

/// Packs a row's keys into words, each in its own bits. So the key of a coarser group is a finer one's under a mask.
class KeyLayout {
public:
    /// Text is not stored, only its number in a dictionary.
    using TextNumber = std::uint32_t;

    explicit KeyLayout(std::span<const ColumnInfo> keys);

    std::size_t words() const { return m_usedBits.size(); }
    std::vector<KeyWord> wordsOf(KeySet keys) const;

    /// Sets one key's bits in the next records, where they must be zero.
    void encode(std::size_t key, const Chunk& values, Records& to) const;
    Chunk decode(std::size_t key, const RecordSpan& records, ChunkBuffer& buffer) const;

private:
    struct Field {
        std::size_t column = 0;
        int shift = 0;
        int bits = 0;

        Word mask() const { return ~Word{0} >> (64 - bits) << shift; }
    };

    struct Key {
        DataType type;
        Field value;
        /// Floats and text have a value for null.
        std::optional<Field> nullFlag;
    };

    Field reserve(int bits);

    std::vector<Key> m_keys;
    std::vector<int> m_usedBits;
};

} // namespace milliard::aggregate
