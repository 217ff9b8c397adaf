// What all our SIMD kernels share. Highway includes this once for each instruction set, hence the unusual guard.
#if defined(MILLIARD_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MILLIARD_SIMD_INL_H
#undef MILLIARD_SIMD_INL_H
#else
#define MILLIARD_SIMD_INL_H
#endif

#include "core/geometry/point.h"

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace milliard::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<double> doubles;
inline constexpr hn::ScalableTag<std::uint64_t> words;
inline constexpr std::size_t lanes = hn::MaxLanes(doubles);

using Doubles = hn::Vec<decltype(doubles)>;
using Words = hn::Vec<decltype(words)>;
using Mask = hn::Mask<decltype(doubles)>;

HWY_INLINE Doubles splat(double value) {
    return hn::Set(doubles, value);
}

HWY_INLINE Doubles load(const double* values) {
    return hn::LoadU(doubles, values);
}

HWY_INLINE Doubles load(const float* values) {
    return hn::PromoteTo(doubles, hn::LoadU(hn::Rebind<float, decltype(doubles)>(), values));
}

/// For the end of an array, where a whole vector might reach past the mapping.
template <class T>
HWY_INLINE Doubles loadPadded(const T* values, std::size_t count, double padding) {
    HWY_ALIGN double padded[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        padded[lane] = lane < count ? values[lane] : padding;
    }
    return hn::Load(doubles, padded);
}

/// The hardware's own prefetcher stops at each page's end. With half this distance, a grid takes a tenth longer.
HWY_INLINE void prefetch(const void* reading) {
    constexpr std::size_t bytesAhead = 2048;
    __builtin_prefetch(static_cast<const char*>(reading) + bytesAhead);
}

HWY_INLINE Mask isWithin(Doubles values, Interval range) {
    return hn::And(hn::Ge(values, splat(range.low)), hn::Le(values, splat(range.high)));
}

/// Moves the lanes whose bits are set to the front.
/// Highway 1.0's own Compress copies a table to the stack at each call, and its CompressStore is microcoded on Zen 4.
template <class Vector>
HWY_INLINE Vector packedBy([[maybe_unused]] std::uint64_t bits, Vector values) {
#if HWY_TARGET == HWY_SCALAR
    return values;
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if constexpr (sizeof(hn::TFromV<Vector>) == 4) {
        return Vector{_mm512_mask_compress_epi32(values.raw, static_cast<__mmask16>(bits), values.raw)};
    } else {
        return Vector{_mm512_mask_compress_epi64(values.raw, static_cast<__mmask8>(bits), values.raw)};
    }
#else
    constexpr std::size_t width = hn::MaxLanes(hn::DFromV<Vector>());
    static constexpr auto orders = [] {
        std::array<std::array<hn::TFromV<Vector>, width>, 1U << width> table{};
        for (std::size_t chosen = 0; chosen < table.size(); ++chosen) {
            for (std::size_t lane = 0, packed = 0; lane < width; ++lane) {
                table[chosen][packed] = lane;
                packed += chosen >> lane & 1;
            }
        }
        return table;
    }();
    return hn::TableLookupLanes(values, hn::SetTableIndices(hn::DFromV<Vector>(), orders[bits].data()));
#endif
}

/// Packs the chosen lanes and returns their number. It may write a whole vector.
HWY_INLINE std::size_t storeWhere(Mask chosen, Words values, std::uint64_t* to) {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(doubles, chosen, bits);
    hn::StoreU(packedBy(bits[0], values), words, to);
    return hn::CountTrue(doubles, chosen);
}

} // namespace milliard::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
