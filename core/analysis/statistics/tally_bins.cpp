#include "core/analysis/statistics/tally_bins.h"

#include <algorithm>
#include <cfloat>
#include <utility>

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
/// Memory gives half as much again when several pages are read side by side. Each step of a round fetches from one.
constexpr std::size_t streams = 8;
constexpr std::size_t roundRows = streams * stepRows;
constexpr std::size_t cellCount = std::tuple_size_v<Tallier::Cells>;

template <class T>
struct Job {
    const T* values;
    const std::uint16_t* starts;
    T centre;
    T scale;
};

/// From the centre, in half widths.
HWY_INLINE auto offsetsAt(const Job<float>& job, std::size_t row) {
    return hn::Mul(hn::Sub(hn::LoadU(floats, job.values + row), hn::Set(floats, job.centre)),
                   hn::Set(floats, job.scale));
}

HWY_INLINE auto halfOfOffsetsAt(const Job<double>& job, std::size_t row) {
    return hn::DemoteTo(hn::Rebind<float, decltype(doubles)>(),
                        hn::Mul(hn::Sub(load(job.values + row), splat(job.centre)), splat(job.scale)));
}

HWY_INLINE auto offsetsAt(const Job<double>& job, std::size_t row) {
#if HWY_TARGET == HWY_SCALAR
    return halfOfOffsetsAt(job, row);
#else
    return hn::Combine(floats, halfOfOffsetsAt(job, row + lanes), halfOfOffsetsAt(job, row));
#endif
}

/// A place is the leading bits as they are, and so lies this far beyond its cell.
constexpr int droppedBits = 18;
constexpr std::ptrdiff_t bias = (0x3f800000 >> droppedBits) - TallyBins::count / 2;

template <class T>
HWY_INLINE void locateStep(const Job<T>& job, std::size_t row, std::int32_t* places) {
    constexpr int last = bias + TallyBins::count - 1;
    for (std::size_t lane = 0; lane < stepRows; lane += hn::MaxLanes(floats)) {
        const auto offset = offsetsAt(job, row + lane);
        const auto bits = hn::BitCast(integers, hn::Add(hn::Abs(offset), hn::Set(floats, 1)));
        const auto above = hn::Min(hn::ShiftRight<droppedBits>(bits), hn::Set(integers, last));
        const auto bin = hn::IfThenElse(hn::RebindMask(integers, hn::Lt(offset, hn::Zero(floats))),
                                        hn::Sub(hn::Set(integers, last + bias), above), above);
        const auto cell =
            hn::IfThenElse(hn::RebindMask(integers, hn::Eq(offset, offset)), bin, hn::Set(integers, last + 1));
        const auto start = hn::LoadU(hn::Rebind<std::uint16_t, decltype(integers)>(), job.starts + row + lane);
        hn::Store(hn::Add(cell, hn::PromoteTo(integers, start)), integers, places + lane);
    }
}

/// Counting lags half a round behind locating, so that it never waits for the places to be stored. Meanwhile the
/// values from `upcoming` on, which take `Width` bytes each, are fetched.
template <std::size_t Width, class T>
HWY_NOINLINE void countRounds(const Job<T> job, std::size_t rows, const char* upcoming, std::uint16_t* copies) {
    constexpr std::size_t lag = roundRows / 2;
    const std::size_t streamBytes = rows / streams * Width;
    // Until there are places to count, a spare cell takes the increments.
    alignas(64) std::array<std::int32_t, roundRows> places{};
    places.fill(bias + Tallier::cellsOfSide - 1);
    for (std::size_t first = 0; first < rows; first += roundRows, upcoming += stepRows * Width) {
        const char* fetched = upcoming;
        for (std::size_t row = 0; row < roundRows; row += stepRows, fetched += streamBytes) {
            __builtin_prefetch(fetched, 0, 2);
            if constexpr (stepRows * Width > 64) {
                __builtin_prefetch(fetched + 64, 0, 2);
            }
            locateStep(job, first + row, &places[row]);
            const std::int32_t* due = &places[row ^ lag];
#pragma GCC unroll 16
            for (std::size_t lane = 0; lane < stepRows; ++lane) {
                ++copies[due[lane] - bias];
            }
        }
    }
    for (const std::int32_t place : std::span(places).last(lag)) {
        ++copies[place - bias];
    }
    copies[Tallier::cellsOfSide - 1] = 0;
}

/// Adds the copies up, and leaves them zero.
void fold(std::uint16_t* HWY_RESTRICT copies, std::int64_t* HWY_RESTRICT cells) {
    constexpr hn::ScalableTag<std::uint16_t> shorts;
    constexpr std::size_t width = hn::MaxLanes(shorts);
    for (std::size_t first = 0; first < cellCount; first += width) {
        auto sum = hn::Zero(shorts);
#pragma GCC unroll 4
        for (std::size_t copy = 0; copy < Tallier::copyCount; ++copy) {
            sum = hn::Add(sum, hn::Load(shorts, copies + copy * cellCount + first));
        }
        if (hn::AllTrue(shorts, hn::Eq(sum, hn::Zero(shorts)))) {
            continue;
        }
        for (std::size_t copy = 0; copy < Tallier::copyCount; ++copy) {
            hn::Store(hn::Zero(shorts), shorts, copies + copy * cellCount + first);
        }
        HWY_ALIGN std::uint16_t sums[width];
        hn::Store(sum, shorts, sums);
        for (std::size_t lane = 0; lane < width; ++lane) {
            cells[first + lane] += sums[lane];
        }
    }
}

template <class T>
void count(const Job<T>& job, std::size_t rows, const Chunk& upcoming, std::uint16_t* copies, std::int64_t* cells) {
    // A few rows are not worth the folding.
    std::size_t row = rows >= 4 * roundRows ? rows - rows % roundRows : 0;
    if (row > 0) {
        const auto* next = static_cast<const char*>(upcoming.data);
        byteSize(upcoming.type) > 4 ? countRounds<8>(job, row, next, copies) : countRounds<4>(job, row, next, copies);
        fold(copies, cells);
    }
    for (; row < rows; row += stepRows) {
        const std::size_t left = std::min(stepRows, rows - row);
        std::array<T, stepRows> values{};
        std::copy_n(job.values + row, left, values.begin());
        alignas(64) std::array<std::int32_t, stepRows> places{};
        locateStep<T>({values.data(), job.starts + row, job.centre, job.scale}, 0, places.data());
        for (const std::int32_t place : std::span(places).first(left)) {
            ++cells[static_cast<std::size_t>(place - bias) % cellCount];
        }
    }
}

void countChunk(const TallyBins& bins, const Chunk& values, const std::uint16_t* starts, const Chunk& upcoming,
                std::uint16_t* copies, std::int64_t* cells) {
    if (values.type == DataType::Float64) {
        count<double>({values.values<double>().data(), starts, bins.centre, bins.scale}, values.size, upcoming, copies,
                      cells);
        return;
    }
    // An infinite factor would make nulls of values.
    count<float>({values.values<float>().data(), starts,
                  static_cast<float>(std::clamp<double>(bins.centre, -FLT_MAX, FLT_MAX)),
                  static_cast<float>(std::clamp<double>(bins.scale, FLT_MIN, FLT_MAX))},
                 values.size, upcoming, copies, cells);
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
    // The last vector may reach beyond the rows.
    constexpr std::size_t padding = 16;
    if (std::exchange(m_hasFlags, flags.size > 0) && flags.size == 0) {
        m_starts.clear();
    }
    while (m_starts.size() < rows + padding) {
        m_starts.push_back(m_starts.size() % copyCount * 2 * cellsOfSide);
    }
    const std::span<const std::uint8_t> isTrue = flags.values<std::uint8_t>();
    std::int64_t flagged = 0;
    for (std::size_t row = 0; row < isTrue.size(); ++row) {
        const std::uint8_t side = flags.nulls != nullptr && flags.nulls[row] != 0 ? 0 : isTrue[row];
        m_starts[row] = (2 * (row % copyCount) + side) * cellsOfSide;
        flagged += side;
    }
    return flagged;
}

void Tallier::add(const TallyBins& bins, const Chunk& values, const Chunk& upcoming, Cells& cells) {
    using namespace tally;
    HWY_DYNAMIC_DISPATCH(countChunk)(bins, values, m_starts.data(), upcoming, m_copies.data(), cells.data());
}

} // namespace milliard
#endif
