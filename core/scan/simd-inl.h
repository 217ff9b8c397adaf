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

/// The hardware's own prefetcher stops at each page's end. About 2 KiB on the way, over all the arrays that a loop
/// reads side by side, is as much as a core can use.
HWY_INLINE void prefetch(const void* reading, std::size_t arrays = 1) {
    const std::size_t bytesAhead = arrays > 1 ? 1024 : 2048;
    __builtin_prefetch(static_cast<const char*>(reading) + bytesAhead);
}

HWY_INLINE Mask isWithin(Doubles values, Interval range) {
    return hn::And(hn::Ge(values, splat(range.low)), hn::Le(values, splat(range.high)));
}

/// Packs the chosen lanes and returns their number. It may write a whole vector.
/// Highway 1.0's own Compress copies a table to the stack at each call, and its CompressStore is microcoded on Zen 4.
HWY_INLINE std::size_t storeWhere(Mask chosen, Words values, std::uint64_t* to) {
#if HWY_TARGET == HWY_SCALAR
    hn::StoreU(values, words, to);
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    hn::StoreU(Words{_mm512_mask_compress_epi64(values.raw, chosen.raw, values.raw)}, words, to);
#else
    static constexpr auto orders = [] {
        std::array<std::array<std::uint64_t, lanes>, 1U << lanes> table{};
        for (std::size_t bits = 0; bits < table.size(); ++bits) {
            for (std::size_t lane = 0, packed = 0; lane < lanes; ++lane) {
                table[bits][packed] = lane;
                packed += bits >> lane & 1;
            }
        }
        return table;
    }();
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(doubles, chosen, bits);
    hn::StoreU(hn::TableLookupLanes(values, hn::SetTableIndices(words, orders[bits[0]].data())), words, to);
#endif
    return hn::CountTrue(doubles, chosen);
}

} // namespace milliard::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
