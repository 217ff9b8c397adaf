// From values to cells, in vectors. Highway includes this once for each instruction set.
#if defined(MILLIARD_GRID_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MILLIARD_GRID_LANES_INL_H
#undef MILLIARD_GRID_LANES_INL_H
#else
#define MILLIARD_GRID_LANES_INL_H
#endif

#include "core/binning/halves-inl.h"
#include "core/binning/locate.h"

#include <bit>

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace milliard::simd::HWY_NAMESPACE {

/// Added to a bin, it lets one signed comparison reject both ends of an axis.
inline constexpr std::uint32_t signBit = 1U << 31;
inline constexpr auto upperHalfAtZero =
    static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(Ruler::fixedPointZero) >> 32);

/// Of `halfLanes` rows.
struct Reading {
    Doubles first;
    Doubles second;
    Halves fractions;
    /// Plus signBit. One too high for some values that are near an edge.
    Halves bins;
};

/// A Ruler in registers, with its values.
template <class T>
class AxisLanes {
public:
    explicit AxisLanes(const Coordinates& axis)
        : m_values(axis.values.values<T>().data()), m_ruler(*axis.ruler), m_scale(splat(m_ruler.scale)),
          m_offset(splat(m_ruler.offset)), m_end(splatHalf(signBit + m_ruler.count)) {}

    HWY_INLINE Reading read(std::size_t row) const {
        constexpr std::size_t valuesPerLine = 64 / sizeof(T);
        for (std::size_t ahead = 0; ahead < halfLanes; ahead += valuesPerLine) {
            prefetch(m_values + row + ahead);
        }
        const Doubles first = load(m_values + row);
        const Doubles second = load(m_values + row + lanes);
        return {first, second, halvesOf<Half::Lower>(fixedPoint(first), fixedPoint(second)),
                binsOf(fixedPoint(first), fixedPoint(second))};
    }

    HWY_INLINE Halves exactBins(std::size_t row) const {
        return binsOf(corrected(load(m_values + row)), corrected(load(m_values + row + lanes)));
    }

    HWY_INLINE HalvesMask holds(Halves bins) const { return hn::Lt(bins, m_end); }
    /// No correction would bring these inside.
    HWY_INLINE HalvesMask isFarFrom(Halves bins) const { return hn::Gt(bins, m_end); }

private:
    HWY_INLINE Words fixedPoint(Doubles values) const {
        return hn::BitCast(words, hn::MulAdd(values, m_scale, m_offset));
    }

    static HWY_INLINE Halves binsOf(Words first, Words second) {
        return hn::Add(halvesOf<Half::Upper>(first, second), splatHalf(signBit - upperHalfAtZero));
    }

    HWY_INLINE Words corrected(Doubles values) const {
        const Words fixed = fixedPoint(values);
        const Words bins = hn::ShiftRight<32>(hn::Sub(fixed, hn::BitCast(words, splat(Ruler::fixedPointZero))));
        const auto places = hn::Min(hn::BitCast(unsignedHalves, bins), hn::Set(unsignedHalves, m_ruler.count));
        const Doubles edges =
            hn::GatherIndex(doubles, m_ruler.edges.data(), hn::BitCast(hn::RebindToSigned<decltype(words)>(), places));
        return hn::Add(fixed, hn::ShiftLeft<32>(hn::BitCast(words, hn::VecFromMask(doubles, hn::Lt(values, edges)))));
    }

    const T* m_values;
    const Ruler& m_ruler;
    Doubles m_scale;
    Doubles m_offset;
    Halves m_end;
};

HWY_INLINE Words eitherIsNaN(Doubles a, Doubles b) {
#if HWY_TARGET == HWY_AVX2
    return hn::BitCast(words, Doubles{_mm256_cmp_pd(a.raw, b.raw, _CMP_UNORD_Q)});
#else
    return hn::BitCast(words, hn::VecFromMask(doubles, hn::Or(hn::IsNaN(a), hn::IsNaN(b))));
#endif
}

/// Finds cells a vector at a time. With one axis alone, Y is void and y repeats x.
template <class X, class Y>
class GridLanes {
public:
    struct Placing {
        Halves cells;
        HalvesMask isInside;
    };

    GridLanes(const Coordinates& x, const Coordinates& y)
        : m_x(x), m_y(y), m_clearOfEdgeBits(splatHalf(x.ruler->clearOfEdgeBits & y.ruler->clearOfEdgeBits)),
          m_pitch(splatHalf(pitchFor(y.ruler->count))) {}

    /// Adds to `nulls` too.
    template <bool isMostlyInside>
    HWY_INLINE Placing place(std::size_t row, Halves& nulls) const {
        Reading x = m_x.read(row);
        Reading y = hasY ? m_y.read(row) : x;
        const Halves isNull = halvesOf<Half::Lower>(eitherIsNaN(x.first, y.first), eitherIsNaN(x.second, y.second));
        nulls = hn::Sub(nulls, isNull);
        const auto leastFraction =
            hn::Min(hn::BitCast(unsignedHalves, x.fractions), hn::BitCast(unsignedHalves, y.fractions));
        const HalvesMask isNearEdge =
            hn::Eq(hn::And(hn::BitCast(halves, leastFraction), m_clearOfEdgeBits), hn::Zero(halves));
        // Rows that are far outside need no correction, but sparing them pays only where they are many.
        const HalvesMask isFar = isMostlyInside ? hn::MaskFromVec(isNull)
                                 : hasY         ? hn::Or(m_x.isFarFrom(x.bins), m_y.isFarFrom(y.bins))
                                                : m_x.isFarFrom(x.bins);
        if (HWY_UNLIKELY(!hn::AllFalse(halves, hn::AndNot(isFar, isNearEdge)))) {
            x.bins = m_x.exactBins(row);
            y.bins = m_y.exactBins(row);
        }
        if constexpr (hasY) {
            // The pitch is odd, so the two sign bits cancel.
            return {hn::Add(hn::Mul(x.bins, m_pitch), y.bins), hn::And(m_x.holds(x.bins), m_y.holds(y.bins))};
        } else {
            return {hn::Xor(x.bins, splatHalf(signBit)), m_x.holds(x.bins)};
        }
    }

private:
    static constexpr bool hasY = !std::is_void_v<Y>;

    AxisLanes<X> m_x;
    AxisLanes<std::conditional_t<hasY, Y, X>> m_y;
    Halves m_clearOfEdgeBits;
    Halves m_pitch;
};

} // namespace milliard::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
