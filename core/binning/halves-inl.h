// Vectors of the 32-bit halves of two vectors of doubles. Highway includes this once for each instruction set.
#if defined(MILLIARD_HALVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MILLIARD_HALVES_INL_H
#undef MILLIARD_HALVES_INL_H
#else
#define MILLIARD_HALVES_INL_H
#endif

#include "core/scan/simd-inl.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace milliard::simd::HWY_NAMESPACE {

inline constexpr hn::Repartition<std::int32_t, decltype(words)> halves;
inline constexpr hn::RebindToUnsigned<decltype(halves)> unsignedHalves;
inline constexpr std::size_t halfLanes = 2 * lanes;

using Halves = hn::Vec<decltype(halves)>;
using HalvesMask = hn::Mask<decltype(halves)>;

/// AVX2 shuffles within each 128 bits far faster than across them, so there the halves come out of order.
constexpr std::size_t laneOfRow(std::size_t row) {
    return HWY_TARGET == HWY_AVX2 ? (row & 1) | (row & 2) << 1 | (row & 4) >> 1 : row;
}

enum class Half : std::uint8_t { Lower, Upper };

template <Half half>
HWY_INLINE Halves halvesOf(Words first, Words second) {
#if HWY_TARGET == HWY_AVX2
    return Halves{_mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(first.raw), _mm256_castsi256_ps(second.raw),
                                                        half == Half::Upper ? 0xdd : 0x88))};
#else
    const Halves low = hn::BitCast(halves, first);
    const Halves high = hn::BitCast(halves, second);
    return half == Half::Upper ? hn::ConcatOdd(halves, high, low) : hn::ConcatEven(halves, high, low);
#endif
}

HWY_INLINE Halves splatHalf(std::uint32_t bits) {
    return hn::Set(halves, static_cast<std::int32_t>(bits));
}

/// Packs the chosen lanes in the order of their rows, and returns their number. It may write a whole vector.
HWY_INLINE std::size_t storeWhere(HalvesMask chosen, Halves values, std::uint32_t* to) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    const Halves packed{_mm512_mask_compress_epi32(values.raw, chosen.raw, values.raw)};
#else
    alignas(64) static constexpr auto orders = [] {
        std::array<std::array<std::int32_t, halfLanes>, 1U << halfLanes> table{};
        for (std::size_t bits = 0; bits < table.size(); ++bits) {
            for (std::size_t row = 0, count = 0; row < halfLanes; ++row) {
                table[bits][count] = static_cast<std::int32_t>(laneOfRow(row));
                count += bits >> laneOfRow(row) & 1;
            }
        }
        return table;
    }();
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(halves, chosen, bits);
    const Halves packed = hn::TableLookupLanes(values, hn::SetTableIndices(halves, orders[bits[0]].data()));
#endif
    hn::StoreU(hn::BitCast(unsignedHalves, packed), unsignedHalves, to);
    return hn::CountTrue(halves, chosen);
}

} // namespace milliard::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
