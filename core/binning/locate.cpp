#include "core/binning/locate.h"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/binning/locate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr std::size_t batchRows = 128;
static_assert(sizeof(Hit) == sizeof(std::uint64_t) && std::endian::native == std::endian::little);

/// A Ruler in registers, with its values.
template <class T>
class AxisLanes {
public:
    explicit AxisLanes(const Coordinates& axis)
        : m_values(axis.values.values<T>().data()), m_edges(axis.ruler->lowerEdges.data()), m_range(axis.ruler->range),
          m_scale(splat(axis.ruler->scale)), m_offset(splat(axis.ruler->offset)),
          m_clearOfEdgeBits(hn::Set(words, axis.ruler->clearOfEdgeBits)) {}

    HWY_INLINE Doubles at(std::size_t row, std::size_t count) const {
        prefetch(m_values + row);
        return count >= lanes ? load(m_values + row) : loadPadded(m_values + row, count, HUGE_VAL);
    }

    HWY_INLINE Mask holds(Doubles values) const { return isWithin(values, m_range); }

    /// Meaningless outside `inside`.
    HWY_INLINE Words binsOf(Doubles values, Mask inside) const {
        const Words fixed = hn::BitCast(words, hn::MulAdd(values, m_scale, m_offset));
        const Words bins =
            hn::ShiftRight<Ruler::fractionBits>(hn::Xor(fixed, hn::BitCast(words, splat(Ruler::fixedPointZero))));
        const auto chosen = hn::RebindMask(words, inside);
        const auto isNearEdge = hn::And(chosen, hn::Eq(hn::And(fixed, m_clearOfEdgeBits), hn::Zero(words)));
        if (HWY_LIKELY(hn::AllFalse(words, isNearEdge))) {
            return bins;
        }
        const auto places = hn::BitCast(hn::RebindToSigned<decltype(words)>(), hn::IfThenElseZero(chosen, bins));
        const Mask isBelow = hn::Lt(values, hn::GatherIndex(doubles, m_edges, places));
        return hn::Add(bins, hn::VecFromMask(words, hn::RebindMask(words, isBelow)));
    }

private:
    const T* m_values;
    const double* m_edges;
    Interval m_range;
    Doubles m_scale;
    Doubles m_offset;
    Words m_clearOfEdgeBits;
};

/// Of the low 32 bits of each lane.
HWY_INLINE Words product(Words a, Words b) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(words, hn::GetLane(a) * hn::GetLane(b));
#else
    const hn::Repartition<std::uint32_t, decltype(words)> halves;
    return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
#endif
}

/// Y is void for one axis alone.
template <class X, class Y>
HWY_NOINLINE std::size_t locateBatch(const Coordinates& xAxis, const Coordinates& yAxis, std::size_t first,
                                     std::size_t end, std::uint64_t* HWY_RESTRICT hits, std::int64_t& nulls) {
    constexpr bool hasY = !std::is_void_v<Y>;
    const AxisLanes<X> xs(xAxis);
    const AxisLanes<std::conditional_t<hasY, Y, X>> ys(hasY ? yAxis : xAxis);
    const Words yCount = hn::Set(words, hasY ? yAxis.ruler->count : 1);
    Words rows = hn::ShiftLeft<32>(hn::Add(hn::Set(words, first), hn::Iota(words, 0)));
    std::size_t found = 0;
    std::size_t nullsFound = 0;

    const auto step = [&](std::size_t row, std::size_t count) __attribute__((always_inline)) HWY_ATTR {
        const Doubles x = xs.at(row, count);
        if constexpr (hasY) {
            const Doubles y = ys.at(row, count);
            const Mask inside = hn::And(xs.holds(x), ys.holds(y));
            const Words cells = hn::Add(product(xs.binsOf(x, inside), yCount), ys.binsOf(y, inside));
            found += storeWhere(inside, hn::Or(cells, rows), hits + found);
            nullsFound += hn::CountTrue(doubles, hn::Or(hn::IsNaN(x), hn::IsNaN(y)));
        } else {
            const Mask inside = xs.holds(x);
            found += storeWhere(inside, hn::Or(xs.binsOf(x, inside), rows), hits + found);
            nullsFound += hn::CountTrue(doubles, hn::IsNaN(x));
        }
        rows = hn::Add(rows, hn::Set(words, std::uint64_t{lanes} << 32));
    };
    std::size_t row = first;
    for (; row + lanes <= end; row += lanes) {
        step(row, lanes);
    }
    if (row < end) {
        step(row, end - row);
    }
    nulls += static_cast<std::int64_t>(nullsFound);
    return found;
}

template <class X>
auto batchLocator(const Coordinates& y) {
    if (y.ruler == nullptr) {
        return locateBatch<X, void>;
    }
    return y.values.type == DataType::Float32 ? locateBatch<X, float> : locateBatch<X, double>;
}

Tally locate(const Coordinates& x, const Coordinates& y, HitSink& sink) {
    const auto locateNext = x.values.type == DataType::Float32 ? batchLocator<float>(y) : batchLocator<double>(y);
    HWY_ALIGN Hit hits[batchRows + lanes];
    Tally tally;
    for (std::size_t row = 0; row < x.values.size; row += batchRows) {
        const std::size_t end = std::min(row + batchRows, x.values.size);
        const std::size_t found = locateNext(x, y, row, end, reinterpret_cast<std::uint64_t*>(hits), tally.null);
        sink.add({hits, found});
        tally.inside += static_cast<std::int64_t>(found);
    }
    return tally;
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(locate);

Tally locate(const Coordinates& x, const Coordinates& y, HitSink& sink) {
    return HWY_DYNAMIC_DISPATCH(locate)(x, y, sink);
}

void numberBins(const Coordinates& x, double* numbers) {
    class Numbering : public HitSink {
    public:
        explicit Numbering(double* numbers) : m_numbers(numbers) {}

        void add(std::span<const Hit> hits) override {
            for (const Hit hit : hits) {
                m_numbers[hit.row] = hit.cell;
            }
        }

    private:
        double* m_numbers;
    };

    const auto markOutside = [numbers](auto values) {
        std::ranges::transform(values, numbers, [](double value) { return std::isnan(value) ? value : -HUGE_VAL; });
    };
    x.values.type == DataType::Float32 ? markOutside(x.values.values<float>()) : markOutside(x.values.values<double>());
    Numbering numbering(numbers);
    locate(x, {}, numbering);
}

} // namespace milliard
#endif
