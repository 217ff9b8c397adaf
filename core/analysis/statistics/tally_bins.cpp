#include "core/analysis/statistics/tally_bins.h"

#include "core/expr/row_bits.h"

#include <algorithm>
#include <cfloat>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/analysis/statistics/tally_bins.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::tally::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr hn::ScalableTag<std::int32_t> integers;
constexpr std::size_t stepRows = 16;
/// Memory gives half as much again when several pages are read side by side. So the rows are cut into so many
/// stretches, and a round takes a step in each.
constexpr std::size_t streams = 8;
constexpr std::size_t roundRows = streams * stepRows;

template <class T>
struct Job {
    const T* values;
    const std::uint8_t* flags;
    T centre;
    float scale;
};

/// From the centre.
HWY_INLINE auto offsetsAt(const Job<float>& job, std::size_t row) {
    return hn::Sub(hn::LoadU(floats, job.values + row), hn::Set(floats, job.centre));
}

HWY_INLINE auto halfOfOffsetsAt(const Job<double>& job, std::size_t row) {
    return hn::DemoteTo(hn::Rebind<float, decltype(doubles)>(), hn::Sub(load(job.values + row), splat(job.centre)));
}

HWY_INLINE auto offsetsAt(const Job<double>& job, std::size_t row) {
#if HWY_TARGET == HWY_SCALAR
    return halfOfOffsetsAt(job, row);
#else
    return hn::Combine(floats, halfOfOffsetsAt(job, row + lanes), halfOfOffsetsAt(job, row));
#endif
}

constexpr int droppedBits = 18;
/// The leading bits lie this far beyond their bin's number.
constexpr int bias = (0x3f800000 >> droppedBits) - int{TallyBins::count} / 2;

template <class T>
HWY_INLINE void locateStep(const Job<T>& job, std::size_t row, std::int32_t* places) {
    constexpr int last = bias + TallyBins::count - 1;
    std::uint16_t flags = 0;
    std::memcpy(&flags, job.flags + row / 8, sizeof flags);
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < stepRows; lane += hn::MaxLanes(floats)) {
        const auto offset = offsetsAt(job, row + lane);
        const auto bits =
            hn::BitCast(integers, hn::MulAdd(hn::Abs(offset), hn::Set(floats, job.scale), hn::Set(floats, 1)));
        const auto above = hn::Min(hn::ShiftRight<droppedBits>(bits), hn::Set(integers, last));
        const auto bin = hn::IfThenElse(hn::RebindMask(integers, hn::Lt(offset, hn::Zero(floats))),
                                        hn::Sub(hn::Set(integers, last + bias), above), above);
        const auto cell =
            hn::IfThenElse(hn::RebindMask(integers, hn::Eq(offset, offset)), bin, hn::Set(integers, last + 1));
        const auto copy =
            hn::And(hn::Iota(integers, static_cast<int>(lane)), hn::Set(integers, Tallier::copyCount - 1));
        const auto start = hn::Sub(hn::Mul(copy, hn::Set(integers, TallyCells::count)), hn::Set(integers, bias));
        const std::uint64_t ownFlags = flags >> lane;
        const auto side = hn::IfThenElse(hn::LoadMaskBits(integers, reinterpret_cast<const std::uint8_t*>(&ownFlags)),
                                         hn::Add(start, hn::Set(integers, TallyCells::ofSide)), start);
        hn::Store(hn::Add(cell, side), integers, places + lane);
    }
}

/// Counting lags half a round behind locating, so that it never waits for the places to be stored. Meanwhile the cells
/// are fetched, and at the end the first of the upcoming values.
template <class T>
HWY_NOINLINE void countRounds(const Job<T> job, std::size_t rows, const Chunk& upcoming, std::uint16_t* copies,
                              const std::uint32_t* cells) {
    constexpr std::size_t lag = roundRows / 2;
    constexpr std::size_t ahead = 1024 / sizeof(T);
    const std::size_t length = rows / streams;
    const std::size_t upcomingWidth = byteSize(upcoming.type);
    // Until there are places to count, a spare cell takes the increments.
    alignas(64) std::array<std::int32_t, roundRows> places{};
    places.fill(TallyCells::ofSide - 1);
    for (std::size_t first = 0; first < length; first += stepRows) {
        __builtin_prefetch(cells + first % TallyCells::count, 0, 2);
        const bool isNearEnd = first + ahead >= length;
        const char* fetched = isNearEnd
                                  ? static_cast<const char*>(upcoming.data) + (first + ahead - length) * upcomingWidth
                                  : reinterpret_cast<const char*>(job.values + first + ahead);
        const std::size_t stride = length * (isNearEnd ? upcomingWidth : sizeof(T));
        for (std::size_t slot = 0, row = first; slot < roundRows; slot += stepRows, row += length, fetched += stride) {
            __builtin_prefetch(fetched);
            if constexpr (stepRows * sizeof(T) > 64) {
                __builtin_prefetch(fetched + 64);
            }
            locateStep(job, row, &places[slot]);
            const std::int32_t* due = &places[slot ^ lag];
#pragma GCC unroll 16
            for (std::size_t lane = 0; lane < stepRows; ++lane) {
                ++copies[due[lane]];
            }
        }
    }
    for (const std::int32_t place : std::span(places).last(lag)) {
        ++copies[place];
    }
    copies[TallyCells::ofSide - 1] = 0;
}

/// Adds the copies up, and leaves them zero.
void fold(std::uint16_t* HWY_RESTRICT copies, std::uint32_t* HWY_RESTRICT cells) {
    constexpr hn::ScalableTag<std::uint32_t> longs;
    constexpr hn::Rebind<std::uint16_t, decltype(longs)> shorts;
    for (std::size_t first = 0; first < TallyCells::count; first += hn::MaxLanes(longs)) {
        auto sum = hn::Zero(shorts);
#pragma GCC unroll 4
        for (std::size_t copy = 0; copy < Tallier::copyCount; ++copy) {
            sum = hn::Add(sum, hn::Load(shorts, copies + copy * TallyCells::count + first));
            hn::Store(hn::Zero(shorts), shorts, copies + copy * TallyCells::count + first);
        }
        hn::Store(hn::Add(hn::Load(longs, cells + first), hn::PromoteTo(longs, sum)), longs, cells + first);
    }
}

template <class T>
void count(const Job<T>& job, std::size_t rows, const Chunk& upcoming, std::uint16_t* copies, std::uint32_t* cells) {
    // A few rows are not worth the folding.
    std::size_t row = rows >= 4 * roundRows ? rows - rows % roundRows : 0;
    if (row > 0) {
        countRounds(job, row, upcoming, copies, cells);
        fold(copies, cells);
    }
    for (; row < rows; row += stepRows) {
        const std::size_t left = std::min(stepRows, rows - row);
        std::array<T, stepRows> values{};
        std::copy_n(job.values + row, left, values.begin());
        alignas(64) std::array<std::int32_t, stepRows> places{};
        locateStep<T>({values.data(), job.flags + row / 8, job.centre, job.scale}, 0, places.data());
        for (const std::int32_t place : std::span(places).first(left)) {
            ++cells[static_cast<std::size_t>(place) % TallyCells::count];
        }
    }
}

void countChunk(const TallyBins& bins, const Chunk& values, const std::uint8_t* flags, const Chunk& upcoming,
                std::uint16_t* copies, std::uint32_t* cells) {
    constexpr double largest = 1e30;
    const auto scale = static_cast<float>(std::min(bins.scale, largest));
    if (bins.scale > largest || bins.scale < 1 / largest || std::abs(bins.centre) > largest) {
        // Such offsets might not fit a float32 until they are scaled.
        std::vector<double> scaled(values.size);
        for (std::size_t row = 0; row < scaled.size(); ++row) {
            const double value =
                values.type == DataType::Float64 ? values.values<double>()[row] : values.values<float>()[row];
            scaled[row] = (value - bins.centre) * bins.scale;
        }
        count<double>({scaled.data(), flags, 0, 1}, values.size, upcoming, copies, cells);
    } else if (values.type == DataType::Float64) {
        count<double>({values.values<double>().data(), flags, bins.centre, scale}, values.size, upcoming, copies,
                      cells);
    } else {
        count<float>({values.values<float>().data(), flags, static_cast<float>(bins.centre), scale}, values.size,
                     upcoming, copies, cells);
    }
}

} // namespace milliard::tally::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {
namespace tally {

HWY_EXPORT(countChunk);

} // namespace tally

TallyBins::TallyBins(Interval core)
    : centre(core.centre()), scale(1 / std::max(core.high / 2 - core.low / 2, DBL_MIN)) {}

double TallyBins::edge(std::size_t bin) const {
    constexpr int binsOfDoubling = 32;
    const int signedSteps = static_cast<int>(bin) - static_cast<int>(count / 2);
    const int steps = std::abs(signedSteps);
    const double distance = std::ldexp(1 + (steps % binsOfDoubling) / double{binsOfDoubling}, steps / binsOfDoubling);
    return centre + std::copysign(distance - 1, signedSteps) / scale;
}

std::int64_t Tallier::startRows(std::size_t rows, const Chunk& flags) {
    m_flags.assign(wordsFor(rows), 0);
    if (flags.size > 0) {
        setBitsWhereTrue(flags, m_flags);
    }
    return static_cast<std::int64_t>(countSetBits(m_flags));
}

void Tallier::add(const TallyBins& bins, const Chunk& values, const Chunk& upcoming, TallyCells& cells) {
    using namespace tally;
    if (cells.m_recentRows + values.size > UINT32_MAX) {
        for (std::size_t cell = 0; cell < TallyCells::count; ++cell) {
            cells.m_earlier[cell] += cells.m_recent[cell];
        }
        cells.m_recent.fill(0);
        cells.m_recentRows = 0;
    }
    cells.m_recentRows += values.size;
    HWY_DYNAMIC_DISPATCH(countChunk)(bins, values, reinterpret_cast<const std::uint8_t*>(m_flags.data()), upcoming,
                                     m_copies.data(), cells.m_recent.data());
}

} // namespace milliard
#endif
