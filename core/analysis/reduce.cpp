#include "core/analysis/reduce.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/analysis/reduce.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

template <class T>
Reduction reduceValues(std::span<const T> values) {
    // Measuring from one of the values keeps a large offset out of the sums.
    const auto sample = std::ranges::find_if(values, [](T value) { return std::isfinite(value); });
    const double origin = sample == values.end() ? 0 : *sample;

    std::size_t count = 0;
    Doubles sum = splat(0);
    Doubles squares = splat(0);
    Doubles least = splat(HUGE_VAL);
    Doubles most = splat(-HUGE_VAL);
    for (std::size_t row = 0; row < values.size(); row += lanes) {
        prefetch(&values[row]);
        const std::size_t left = values.size() - row;
        const Doubles x = left >= lanes ? load(&values[row]) : loadPadded(&values[row], left, nullNumber);
        const Mask isValue = hn::Eq(x, x);
        const Doubles offset = hn::IfThenElseZero(isValue, hn::Sub(x, splat(origin)));
        count += hn::CountTrue(doubles, isValue);
        sum = hn::Add(sum, offset);
        squares = hn::MulAdd(offset, offset, squares);
        least = hn::Min(least, hn::IfThenElse(isValue, x, splat(HUGE_VAL)));
        most = hn::Max(most, hn::IfThenElse(isValue, x, splat(-HUGE_VAL)));
    }
    const auto weight = static_cast<double>(count);
    const double total = hn::GetLane(hn::SumOfLanes(doubles, sum));
    const double scatter = hn::GetLane(hn::SumOfLanes(doubles, squares)) - total * (total / weight);
    return {{weight, origin + total / weight, scatter < 0 ? 0 : scatter},
            {hn::GetLane(hn::MinOfLanes(doubles, least)), hn::GetLane(hn::MaxOfLanes(doubles, most))}};
}

Reduction reduce(const Chunk& values) {
    return values.type == DataType::Float32 ? reduceValues(values.values<float>())
                                            : reduceValues(values.values<double>());
}

std::uint64_t checksum(std::span<const Chunk> chunks) {
    constexpr std::size_t stripeRows = 64;
    const hn::ScalableTag<std::uint8_t> bytes;
    auto sum = hn::Zero(bytes);
    std::uint64_t total = 0;
    for (std::size_t row = 0; row < chunks[0].size; row += stripeRows) {
        for (const Chunk& chunk : chunks) {
            const std::size_t width = byteSize(chunk.type);
            const std::uint8_t* next = static_cast<const std::uint8_t*>(chunk.data) + row * width;
            const std::uint8_t* end = next + std::min(stripeRows, chunk.size - row) * width;
            for (; end - next >= static_cast<std::ptrdiff_t>(hn::Lanes(bytes)); next += hn::Lanes(bytes)) {
                prefetch(next);
                sum = hn::Add(sum, hn::LoadU(bytes, next));
            }
            for (; next < end; ++next) {
                total += *next;
            }
        }
    }
    return (total + hn::GetLane(hn::SumOfLanes(words, hn::SumsOf8(sum)))) % 256;
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(reduce);
HWY_EXPORT(checksum);

Reduction reduce(const Chunk& values) {
    return HWY_DYNAMIC_DISPATCH(reduce)(values);
}

std::uint64_t checksum(std::span<const Chunk> chunks) {
    return HWY_DYNAMIC_DISPATCH(checksum)(chunks);
}

} // namespace milliard
#endif
