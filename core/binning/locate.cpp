#include "core/binning/locate.h"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/binning/locate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/binning/halves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr std::size_t longestBatch = 128;

/// With room for a whole vector beyond the last hit.
struct Batch {
    std::size_t count = 0;
    alignas(64) std::uint32_t cells[longestBatch + 2 * lanes];
    alignas(64) std::uint32_t rows[longestBatch + 2 * lanes];
};

// A taker is offered each batch twice: in steps while the next one is located, and then what is left.

/// Its steps only fetch. Short batches keep the pauses between them short.
struct SinkTaker {
    static constexpr std::size_t batchRows = 64;
    static constexpr bool needsRows = true;
    HitSink& sink;
    Footprint footprint;

    HWY_INLINE void meet(std::size_t row) const {
        for (std::size_t line = 0; line < 2 * lanes; line += 8) {
            prefetch(static_cast<const double*>(footprint.values) + row + line, 3);
        }
    }

    HWY_INLINE void takeStep(const std::uint32_t* cells) const {
#pragma GCC unroll 16
        for (std::size_t index = 0; index < 2 * lanes; ++index) {
            __builtin_prefetch(static_cast<const char*>(footprint.cells) + cells[index] * footprint.bytesPerCell);
        }
    }

    void takeRest(const Batch& batch, std::size_t /*first*/) const { sink.add({batch.count, batch.cells, batch.rows}); }
};

/// Its scalar increments run beside the vector arithmetic, and the prefetches never pause.
struct CountTaker {
    static constexpr std::size_t batchRows = longestBatch;
    static constexpr bool needsRows = false;
    ByteCounts counts;

    void meet(std::size_t /*row*/) const {}

    HWY_INLINE void takeStep(const std::uint32_t* cells) const {
#pragma GCC unroll 16
        for (std::size_t index = 0; index < 2 * lanes; ++index) {
            counts.add(cells[index]);
        }
    }

    HWY_INLINE void takeRest(const Batch& batch, std::size_t first) const {
        for (std::size_t index = first, end = batch.count; index < end; ++index) {
            counts.add(batch.cells[index]);
        }
    }
};

/// For the rows that fill no vector, and where there are no vectors. Y is void for one axis alone.
template <class X, class Y, class Taker>
void locateSingly(const Coordinates& x, const Coordinates& y, std::size_t first, const Taker& taker, Tally& tally) {
    Batch batch;
    for (std::size_t row = first; row < x.values.size;) {
        batch.count = 0;
        for (const std::size_t end = std::min(row + Taker::batchRows, x.values.size); row < end; ++row) {
            const double across = x.values.values<X>()[row];
            std::uint32_t cell = x.ruler->binOf(across);
            bool isInside = cell < x.ruler->count;
            bool isNull = std::isnan(across);
            if constexpr (!std::is_void_v<Y>) {
                const double upwards = y.values.values<Y>()[row];
                const std::uint32_t bin = y.ruler->binOf(upwards);
                cell = cell * y.ruler->count + bin;
                isInside &= bin < y.ruler->count;
                isNull |= std::isnan(upwards);
            }
            batch.cells[batch.count] = cell;
            batch.rows[batch.count] = static_cast<std::uint32_t>(row);
            batch.count += isInside ? 1 : 0;
            tally.null += isNull ? 1 : 0;
        }
        taker.takeRest(batch, 0);
        tally.inside += static_cast<std::int64_t>(batch.count);
    }
}

#if HWY_TARGET != HWY_SCALAR

/// Added to a bin, it lets one signed comparison reject both ends of an axis.
constexpr std::uint32_t signBit = 1U << 31;
constexpr auto upperHalfAtZero = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(Ruler::fixedPointZero) >> 32);

/// A Ruler in registers, with its values.
template <class T>
class AxisLanes {
public:
    /// Of `halfLanes` rows.
    struct Reading {
        Doubles first;
        Doubles second;
        Halves fractions;
        /// Plus signBit. One too high for some values that are near an edge.
        Halves bins;
    };

    explicit AxisLanes(const Coordinates& axis)
        : m_values(axis.values.values<T>().data()), m_ruler(*axis.ruler), m_scale(splat(m_ruler.scale)),
          m_offset(splat(m_ruler.offset)), m_end(splatHalf(signBit + m_ruler.count)) {}

    HWY_INLINE Reading read(std::size_t row, std::size_t arrays) const {
        for (std::size_t line = 0; line < halfLanes * sizeof(T); line += 64) {
            prefetch(m_values + row + line / sizeof(T), arrays);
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

/// Returns how many rows it has dealt with.
template <class X, class Y, class Taker>
std::size_t locateInVectors(const Coordinates& xAxis, const Coordinates& yAxis, const Taker taker, Tally& tally) {
    constexpr bool hasY = !std::is_void_v<Y>;
    constexpr std::size_t arrays = Taker::needsRows ? 3 : 1;
    // With one axis alone, y repeats x and the compiler drops it.
    const Coordinates& second = hasY ? yAxis : xAxis;
    if (std::max(xAxis.ruler->count, second.ruler->count) > Ruler::mostFixedPointBins) {
        return 0;
    }
    const AxisLanes<X> xs(xAxis);
    const AxisLanes<std::conditional_t<hasY, Y, X>> ys(second);
    const Halves clearOfEdgeBits = splatHalf(xAxis.ruler->clearOfEdgeBits & second.ruler->clearOfEdgeBits);
    const Halves yCount = splatHalf(second.ruler->count);
    const Halves signBitsInCell = splatHalf(hasY ? signBit * (second.ruler->count + 1) : signBit);
    Halves rows = halvesOf<Half::Lower>(hn::Iota(words, 0), hn::Iota(words, lanes));
    Words nulls = hn::Zero(words);

    std::array<Batch, 2> batches;
    Batch* filling = &batches.front();
    Batch* filled = &batches.back();
    const std::size_t vectorRows = xAxis.values.size / halfLanes * halfLanes;
    for (std::size_t row = 0; row < vectorRows; std::swap(filling, filled)) {
        std::size_t found = 0;
        std::size_t taken = 0;
        const std::size_t takeable = filled->count / halfLanes * halfLanes;
        for (const std::size_t end = std::min(row + Taker::batchRows, vectorRows); row < end; row += halfLanes) {
            taker.meet(row);
            auto x = xs.read(row, arrays);
            auto y = ys.read(row, arrays);
            nulls = hn::Sub(hn::Sub(nulls, eitherIsNaN(x.first, y.first)), eitherIsNaN(x.second, y.second));
            const auto leastFraction =
                hn::Min(hn::BitCast(unsignedHalves, x.fractions), hn::BitCast(unsignedHalves, y.fractions));
            const HalvesMask isNearEdge =
                hn::Eq(hn::And(hn::BitCast(halves, leastFraction), clearOfEdgeBits), hn::Zero(halves));
            if (HWY_UNLIKELY(!hn::AllFalse(
                    halves, hn::AndNot(hn::Or(xs.isFarFrom(x.bins), ys.isFarFrom(y.bins)), isNearEdge)))) {
                x.bins = xs.exactBins(row);
                y.bins = ys.exactBins(row);
            }
            const HalvesMask isInside = hn::And(xs.holds(x.bins), ys.holds(y.bins));
            const Halves cells = hn::Xor(hasY ? hn::Add(hn::Mul(x.bins, yCount), y.bins) : x.bins, signBitsInCell);
            if constexpr (Taker::needsRows) {
                storeWhere(isInside, rows, filling->rows + found);
                rows = hn::Add(rows, splatHalf(halfLanes));
            }
            found += storeWhere(isInside, cells, filling->cells + found);
            if (taken < takeable) {
                taker.takeStep(filled->cells + taken);
                taken += halfLanes;
            }
        }
        taker.takeRest(*filled, taken);
        filling->count = found;
        tally.inside += static_cast<std::int64_t>(found);
    }
    taker.takeRest(*filled, 0);
    tally.null += static_cast<std::int64_t>(hn::GetLane(hn::SumOfLanes(words, nulls)));
    return vectorRows;
}

#endif

template <class X, class Y, class Taker>
Tally locateAs(const Coordinates& x, const Coordinates& y, const Taker& taker) {
    Tally tally;
    std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
    done = locateInVectors<X, Y>(x, y, taker, tally);
#endif
    locateSingly<X, Y>(x, y, done, taker, tally);
    return tally;
}

template <class Taker>
Tally locateWith(const Coordinates& x, const Coordinates& y, const Taker& taker) {
    const auto withX = [&]<class X>(X) {
        if (y.ruler == nullptr) {
            return locateAs<X, void>(x, y, taker);
        }
        return y.values.type == DataType::Float32 ? locateAs<X, float>(x, y, taker) : locateAs<X, double>(x, y, taker);
    };
    return x.values.type == DataType::Float32 ? withX(float{}) : withX(double{});
}

Tally locateForSink(const Coordinates& x, const Coordinates& y, HitSink& sink) {
    // Fetching what is there already is cheaper than a test in the loop.
    return locateWith(x, y, SinkTaker{sink, sink.footprint().value_or(Footprint{x.values.data, 0, x.values.data})});
}

Tally locateForCounts(const Coordinates& x, const Coordinates& y, ByteCounts counts) {
    return locateWith(x, y, CountTaker{counts});
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(locateForSink);
HWY_EXPORT(locateForCounts);

Tally locate(const Coordinates& x, const Coordinates& y, HitSink& sink) {
    return HWY_DYNAMIC_DISPATCH(locateForSink)(x, y, sink);
}

Tally locate(const Coordinates& x, const Coordinates& y, ByteCounts counts) {
    return HWY_DYNAMIC_DISPATCH(locateForCounts)(x, y, counts);
}

void numberBins(const Coordinates& x, double* numbers) {
    class Numbering : public HitSink {
    public:
        explicit Numbering(double* numbers) : m_numbers(numbers) {}

        void add(const Hits& hits) override {
            for (std::size_t hit = 0; hit < hits.count; ++hit) {
                m_numbers[hits.rows[hit]] = hits.cells[hit];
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
