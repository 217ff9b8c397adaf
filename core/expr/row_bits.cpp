#include "core/expr/row_bits.h"

#include "core/expr/step.h"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/expr/row_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

std::size_t countBits(std::span<const std::uint64_t> words) {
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
                *to++ = first + static_cast<std::uint32_t>(__builtin_ctzll(word | 1ULL << 63));
            }
        } while (to < end);
        to = end;
        first += 64;
    }
}

void appendSetBits(std::span<const std::uint64_t> words, std::uint32_t first, std::vector<std::uint32_t>& places) {
    if (const std::size_t count = countBits(words); count > 0) {
        const std::size_t before = places.size();
        places.resize(before + count + atOnce);
        writeSetBits(words, first, &places[before]);
        places.resize(before + count);
    }
}

/// It may write a whole vector beyond the last value.
template <class T>
void packAs(std::span<const T> values, const std::uint64_t* chosen, T* to) {
    constexpr hn::ScalableTag<T> vector;
    constexpr std::size_t width = hn::MaxLanes(vector);
    std::size_t row = 0;
    for (; row + width <= values.size(); row += width) {
        prefetch(&values[row]);
        const std::uint64_t bits = chosen[row / 64] >> row % 64 & ((1U << width) - 1);
        hn::StoreU(packedBy(bits, hn::LoadU(vector, &values[row])), vector, to);
        to += __builtin_popcountll(bits);
    }
    for (; row < values.size(); ++row) {
        *to = values[row];
        to += chosen[row / 64] >> row % 64 & 1;
    }
}

void pack(const Chunk& values, const std::uint64_t* chosen, void* to) {
    byteSize(values.type) == 4 ? packAs(values.values<std::uint32_t>(), chosen, static_cast<std::uint32_t*>(to))
                               : packAs(values.values<std::uint64_t>(), chosen, static_cast<std::uint64_t*>(to));
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(countBits);
HWY_EXPORT(appendSetBits);
HWY_EXPORT(pack);

void setBitsWhereTrue(const Chunk& condition, std::span<std::uint64_t> words) {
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

std::size_t countSetBits(std::span<const std::uint64_t> words) {
    return HWY_DYNAMIC_DISPATCH(countBits)(words);
}

void listSetBits(std::span<const std::uint64_t> words, std::uint32_t first, std::vector<std::uint32_t>& places) {
    HWY_DYNAMIC_DISPATCH(appendSetBits)(words, first, places);
}

bool canPack(const Chunk& values) {
    return values.nulls == nullptr && (byteSize(values.type) == 4 || byteSize(values.type) == 8);
}

Chunk packWhereSet(const Chunk& values, std::span<const std::uint64_t> words, ChunkBuffer& buffer) {
    void* packed = buffer.values<std::uint64_t>(values.size + 1).data();
    HWY_DYNAMIC_DISPATCH(pack)(values, words.data(), packed);
    return {values.type, countSetBits(words), packed};
}

} // namespace milliard
#endif
