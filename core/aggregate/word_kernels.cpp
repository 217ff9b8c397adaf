#include "core/aggregate/word_kernels.h"

#include "core/expr/conversion.h"

#include <bit>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/aggregate/word_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::aggregate::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

template <class T>
void packValues(std::span<const T> values, int shift, Word* packed) {
    using Bits = hwy::UnsignedFromSize<sizeof(T)>;
    const auto bitsOf = [](T value) {
        if constexpr (std::is_floating_point_v<T>) {
            value = std::isnan(value) ? nullValue<T>() : value + T{0};
        }
        return Word{std::bit_cast<Bits>(value)};
    };
    std::size_t row = 0;
    for (; row + lanes <= values.size(); row += lanes) {
        prefetch(&values[row]);
        Words bits;
        if constexpr (std::is_same_v<T, std::int32_t>) {
            const hn::Rebind<std::uint32_t, decltype(words)> halves;
            bits = hn::PromoteTo(words, hn::LoadU(halves, reinterpret_cast<const std::uint32_t*>(&values[row])));
        } else {
            HWY_ALIGN Word each[lanes];
            std::transform(&values[row], &values[row] + lanes, each, bitsOf);
            bits = hn::Load(words, each);
        }
        hn::StoreU(hn::Or(hn::LoadU(words, packed + row), hn::ShiftLeftSame(bits, shift)), words, packed + row);
    }
    for (; row < values.size(); ++row) {
        packed[row] |= bitsOf(values[row]) << shift;
    }
}

void packKeys(const Chunk& values, int shift, Word* packed) {
    visitType(values.type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            packValues(values.values<T>(), shift, packed);
        }
    });
}

/// Of the lower halves of the words.
HWY_INLINE Words timesHalf(Words values, std::uint32_t factor) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(words, values.raw * factor);
#else
    const hn::Repartition<std::uint32_t, decltype(words)> halves;
    return hn::MulEven(hn::BitCast(halves, values), hn::Set(halves, factor));
#endif
}

void hashToBuckets(const RecordSpan& batch, std::span<const KeyWord> key, Word seed, Word* first, std::uint32_t count,
                   std::uint32_t stride, Word** homes) {
    const RecordSpan records = batch;
    for (std::size_t row = 0; row < records.size; row += lanes) {
        Words hash = hn::Set(words, seed);
        for (const auto [column, mask] : key) {
            const Words word = hn::And(hn::LoadU(words, records.column(column) + row), hn::Set(words, mask));
            hash = hn::Mul(hn::Xor(hash, word), hn::Set(words, mixingFactor));
            hash = hn::Xor(hash, hn::ShiftRight<32>(hash));
        }
        hash = hn::ShiftRight<32>(hn::Mul(hash, hn::Set(words, finishingFactor)));
        const Words offset = timesHalf(hn::ShiftRight<32>(timesHalf(hash, count)), stride * sizeof(Word));
        const Words home = hn::Add(hn::Set(words, std::bit_cast<Word>(first)), offset);
        std::memcpy(static_cast<void*>(homes + row), &home, sizeof home);
    }
}

std::size_t findNonZero(std::span<const Word> flags, Word* places) {
    std::size_t found = 0;
    std::size_t place = 0;
    for (Words next = hn::Iota(words, 0); place + lanes <= flags.size(); place += lanes) {
        const auto isSet = hn::Ne(hn::LoadU(words, &flags[place]), hn::Zero(words));
        found += storeWhere(hn::RebindMask(doubles, isSet), next, places + found);
        next = hn::Add(next, hn::Set(words, lanes));
    }
    for (; place < flags.size(); ++place) {
        places[found] = place;
        found += flags[place] != 0;
    }
    return found;
}

} // namespace milliard::aggregate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard::aggregate {

HWY_EXPORT(packKeys);
HWY_EXPORT(hashToBuckets);
HWY_EXPORT(findNonZero);

void packKeys(const Chunk& values, int shift, Word* packed) {
    HWY_DYNAMIC_DISPATCH(packKeys)(values, shift, packed);
}

void hashToBuckets(const RecordSpan& batch, std::span<const KeyWord> key, Word seed, Word* first, std::uint32_t count,
                   std::uint32_t stride, Word** homes) {
    HWY_DYNAMIC_DISPATCH(hashToBuckets)(batch, key, seed, first, count, stride, homes);
}

std::size_t findNonZero(std::span<const Word> flags, Word* places) {
    return HWY_DYNAMIC_DISPATCH(findNonZero)(flags, places);
}

} // namespace milliard::aggregate
#endif
