#include "core/select/row_filter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace milliard {
namespace {

constexpr std::size_t wordsFor(std::size_t bits) {
    return (bits + 63) / 64;
}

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

void listSetBits(std::span<const std::uint64_t> words, std::vector<std::uint32_t>& places) {
    std::array<std::uint32_t, maxChunkRows> found;
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < words.size(); ++index) {
        for (std::uint64_t word = words[index]; word != 0; word &= word - 1) {
            found[count++] = index * 64 + std::countr_zero(word);
        }
    }
    places.assign(found.begin(), found.begin() + count);
}

} // namespace

RowMask::RowMask(std::int64_t rows, std::size_t chunkRows)
    : m_chunkRows(chunkRows), m_wordsPerChunk(wordsFor(chunkRows)),
      m_isKnown((static_cast<std::size_t>(rows) + chunkRows - 1) / chunkRows),
      m_words(std::make_unique_for_overwrite<std::uint64_t[]>(m_isKnown.size() * m_wordsPerChunk)) {}

Frame& RowFilter::apply(Frame& frame) const {
    if (!m_condition) {
        return frame;
    }
    return frame.subset(m_condition->key, [this, &frame](std::vector<std::uint32_t>& places) {
        const auto evaluate = [&](std::span<std::uint64_t> words) { packTrue(frame.evaluate(*m_condition), words); };
        if (m_mask) {
            listSetBits(m_mask->bitsOf(frame.range().first, evaluate), places);
            return;
        }
        std::array<std::uint64_t, wordsFor(maxChunkRows)> storage;
        const std::span<std::uint64_t> words = std::span(storage).first(wordsFor(frame.size()));
        evaluate(words);
        listSetBits(words, places);
    });
}

} // namespace milliard
