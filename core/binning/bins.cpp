#include "core/binning/bins.h"

#include "core/base/overloaded.h"

#include <cmath>

namespace milliard {

double EvenBins::edge(std::int64_t index) const {
    if (index == 0 || index == count) {
        return index == 0 ? low : high;
    }
    return low + static_cast<double>(index) * ((high - low) / static_cast<double>(count));
}

LatticeBins LatticeBins::covering(Interval range, double narrowest, Quantum quantum) {
    // However deep the zoom, doubles must tell the edges apart.
    narrowest = std::max({narrowest, std::max(std::abs(range.low), std::abs(range.high)) * 0x1p-46, 1e-300});
    const bool isQuantised = quantum.step > 0;
    const auto inUnits = [&](double x) { return isQuantised ? (x - quantum.origin) / quantum.step + 0.5 : x; };
    const int finest = static_cast<int>(std::ceil(std::log2(isQuantised ? narrowest / quantum.step : narrowest)));
    const int level = isQuantised ? std::max(finest, 0) : finest;
    const auto binOf = [&](double x) { return static_cast<std::int64_t>(std::floor(std::ldexp(inUnits(x), -level))); };
    return {level, binOf(range.low), binOf(range.high) - binOf(range.low) + 1, quantum};
}

double LatticeBins::edge(std::int64_t index) const {
    return quantum.edge(std::ldexp(static_cast<double>(first + index), level));
}

LatticeBins LatticeBins::coarsened(int levels) const {
    return {level + levels, first >> levels, ((first + count - 1) >> levels) - (first >> levels) + 1, quantum};
}

LatticeBins LatticeBins::alignedTo(int levels) const {
    const LatticeBins coarse = coarsened(levels);
    return {level, coarse.first << levels, coarse.count << levels, quantum};
}

double RoundBins::edge(std::int64_t index) const {
    // One correctly rounded operation on two exact numbers gives what parsing the decimal would.
    const double units = static_cast<double>(first + index) * digit;
    const double power = std::pow(10.0, std::abs(exponent));
    return exponent < 0 ? units / power : units * power;
}

double IntegerBins::edge(std::int64_t index) const {
    return static_cast<double>(first) + static_cast<double>(index) * static_cast<double>(width) - 0.5;
}

std::int64_t binCount(const Bins& bins) {
    return std::visit(
        Overloaded{[](const CategoryBins& categories) -> std::int64_t { return std::ssize(categories.names); },
                   [](const auto& numeric) { return numeric.count; }},
        bins);
}

double edgeOf(const Bins& bins, std::int64_t index) {
    return std::visit([index](const auto& held) { return held.edge(index); }, bins);
}

std::int64_t binAt(const Bins& bins, double coordinate) {
    std::int64_t below = -1;
    std::int64_t above = binCount(bins) + 1;
    while (above - below > 1) {
        const std::int64_t middle = (below + above) / 2;
        (edgeOf(bins, middle) <= coordinate ? below : above) = middle;
    }
    return below;
}

} // namespace milliard
