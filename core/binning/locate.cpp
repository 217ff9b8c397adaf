#include "core/binning/locate.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/binning/locate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/binning/grid_lanes-inl.h"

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

    bool hasSpareCells() const { return footprint.bytesPerCell > 0; }

    HWY_INLINE void meet(std::size_t row) const {
        for (std::size_t line = 0; line < 2 * lanes; line += 8) {
            for (const void* values : footprint.values) {
                prefetch(static_cast<const double*>(values) + row + line);
            }
        }
    }

    HWY_INLINE void takeStep(const std::uint32_t* cells) const {
        if (footprint.cells == nullptr) {
            return;
        }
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

    static bool hasSpareCells() { return true; }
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
                cell = cell * pitchFor(y.ruler->count) + bin;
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

HWY_INLINE std::size_t sumOf(Halves counts) {
    return static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(halves, counts)));
}

/// Returns how many lanes it has kept.
template <bool keepsAll>
HWY_INLINE std::size_t store(HalvesMask isInside, Halves values, std::uint32_t* to) {
    if constexpr (keepsAll) {
        hn::StoreU(hn::BitCast(unsignedHalves, values), unsignedHalves, to);
        return halfLanes;
    }
    return storeWhere(isInside, values, to);
}

/// Returns how many rows it has dealt with.
template <class X, class Y, class Taker>
std::size_t locateInVectors(const Coordinates& x, const Coordinates& y, const Taker taker, Tally& tally) {
    static_assert(halfLanes <= spareCells);
    constexpr bool hasY = !std::is_void_v<Y>;
    const std::uint32_t yCount = hasY ? y.ruler->count : 1;
    if (std::max(x.ruler->count, yCount) > Ruler::mostFixedPointBins) {
        return 0;
    }
    const GridLanes<X, Y> grid(x, hasY ? y : x);
    const Halves spares = hn::Iota(halves, static_cast<std::int32_t>(x.ruler->count * pitchFor(yCount)));
    Halves rows = halvesOf<Half::Lower>(hn::Iota(words, 0), hn::Iota(words, lanes));
    Halves nulls = hn::Zero(halves);
    Halves insides = hn::Zero(halves);

    std::array<Batch, 2> batches;
    Batch* filling = &batches.front();
    Batch* filled = &batches.back();
    const std::size_t vectorRows = x.values.size / halfLanes * halfLanes;

    // Returns the row after the batch.
    const auto runBatch = [&]<bool usesSpares>(std::bool_constant<usesSpares>,
                                               std::size_t row) __attribute__((always_inline)) HWY_ATTR {
        std::size_t found = 0;
        std::size_t taken = 0;
        const std::size_t takeable = filled->count / halfLanes * halfLanes;
        for (const std::size_t end = std::min(row + Taker::batchRows, vectorRows); row < end; row += halfLanes) {
            taker.meet(row);
            const auto [cells, isInside] = grid.template place<usesSpares>(row, nulls);
            insides = hn::Sub(insides, hn::VecFromMask(halves, isInside));
            if constexpr (Taker::needsRows) {
                store<usesSpares>(isInside, rows, filling->rows + found);
                rows = hn::Add(rows, splatHalf(halfLanes));
            }
            found += store<usesSpares>(isInside, usesSpares ? hn::IfThenElse(isInside, cells, spares) : cells,
                                       filling->cells + found);
            if (taken < takeable) {
                taker.takeStep(filled->cells + taken);
                taken += halfLanes;
            }
        }
        taker.takeRest(*filled, taken);
        filling->count = found;
        std::swap(filling, filled);
        return row;
    };

    // The first batch tells how to do the rest.
    std::size_t row = runBatch(std::false_type(), 0);
    if (taker.hasSpareCells() && 4 * filled->count >= 3 * row) {
        while (row < vectorRows) {
            row = runBatch(std::true_type(), row);
        }
    }
    while (row < vectorRows) {
        row = runBatch(std::false_type(), row);
    }
    taker.takeRest(*filled, 0);
    tally.inside += static_cast<std::int64_t>(sumOf(insides));
    tally.null += static_cast<std::int64_t>(sumOf(nulls));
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
    // Fetching values that are there already is cheaper than a test in the loop.
    return locateWith(
        x, y, SinkTaker{sink, sink.footprint().value_or(Footprint{nullptr, 0, {x.values.data, x.values.data}})});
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
