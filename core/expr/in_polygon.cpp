#include "core/expr/in_polygon.h"

#include "core/expr/loops.h"
#include "core/expr/step.h"

#include <string_view>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/expr/in_polygon.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// Returns whether any point is null. `result` starts as zeros.
template <class X, class Y>
bool testAs(const Polygon& polygon, const X* x, const Y* y, std::size_t count, std::uint8_t* result) {
    constexpr std::size_t batchRows = 256;
    const Box bounds = polygon.bounds();
    const Point cellsPerUnit = polygon.cellScale();
    const Polygon::Cell* cells = polygon.cells();
    const auto cellOf = [](Doubles values, double low, double perUnit) HWY_ATTR {
        return hn::Floor(hn::Min(hn::Mul(hn::Sub(values, splat(low)), splat(perUnit)), splat(Polygon::side - 1)));
    };

    // Added to 2^52, a row's number and its cell's lie side by side in the low bits.
    Doubles rows = hn::Iota(doubles, 0x1p52);
    Mask isWhole = hn::Eq(rows, rows);
    for (std::size_t row = 0; row < count;) {
        std::array<std::uint64_t, batchRows + lanes> candidates;
        std::size_t found = 0;
        for (const std::size_t end = std::min(row + batchRows, count); row < end; row += lanes) {
            prefetch(x + row);
            prefetch(y + row);
            const bool isFull = count - row >= lanes;
            const Doubles across = isFull ? load(x + row) : loadPadded(x + row, count - row, HUGE_VAL);
            const Doubles upwards = isFull ? load(y + row) : loadPadded(y + row, count - row, HUGE_VAL);
            isWhole = hn::And(isWhole, hn::And(hn::Eq(across, across), hn::Eq(upwards, upwards)));
            const Doubles cell = hn::MulAdd(cellOf(upwards, bounds.y.low, cellsPerUnit.y), splat(Polygon::side),
                                            cellOf(across, bounds.x.low, cellsPerUnit.x));
            found += storeWhere(hn::And(isWithin(across, bounds.x), isWithin(upwards, bounds.y)),
                                hn::BitCast(words, hn::MulAdd(cell, splat(maxChunkRows), rows)), &candidates[found]);
            rows = hn::Add(rows, splat(lanes));
        }
#pragma GCC unroll 4
        for (const std::uint64_t candidate : std::span(candidates).first(found)) {
            result[candidate % maxChunkRows] =
                static_cast<std::uint8_t>(cells[static_cast<std::uint32_t>(candidate) / maxChunkRows]);
        }
    }
    const std::string_view verdicts(reinterpret_cast<const char*>(result), count);
    constexpr auto doubtful = static_cast<char>(Polygon::Cell::Boundary);
    for (std::size_t row = verdicts.find(doubtful); row < count; row = verdicts.find(doubtful, row + 1)) {
        result[row] = static_cast<std::uint8_t>(polygon.contains({x[row], y[row]}));
    }
    return !hn::AllTrue(doubles, isWhole);
}

bool testAll(const Polygon& polygon, const Chunk& x, const Chunk& y, std::uint8_t* result) {
    const auto withX = [&](const auto* across) {
        return y.type == DataType::Float32 ? testAs(polygon, across, y.values<float>().data(), x.size, result)
                                           : testAs(polygon, across, y.values<double>().data(), x.size, result);
    };
    return x.type == DataType::Float32 ? withX(x.values<float>().data()) : withX(x.values<double>().data());
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(testAll);

Chunk testPoints(const Polygon& polygon, const Chunk& x, const Chunk& y, ChunkBuffer& output) {
    const std::span<std::uint8_t> result = output.values<std::uint8_t>(x.size);
    std::ranges::fill(result, 0);
    if (!HWY_DYNAMIC_DISPATCH(testAll)(polygon, x, y, result.data())) {
        return {DataType::Bool, result.size(), result.data()};
    }
    const std::span<std::uint8_t> nulls = output.nulls(x.size);
    std::ranges::fill(nulls, 0);
    loops::flagNulls(x, nulls.data());
    loops::flagNulls(y, nulls.data());
    return {DataType::Bool, result.size(), result.data(), nulls.data()};
}

} // namespace milliard
#endif
