#include "core/binning/histogram_bins.h"

#include <array>
#include <cmath>

namespace milliard {
namespace {

/// Rung 0 is 1, and the next ones are 2, 5, 10.
RoundBins binsAtRung(int rung) {
    constexpr std::array digits{1, 2, 5};
    const auto exponent = static_cast<int>(std::floor(rung / 3.0));
    return {digits.at(rung - 3 * exponent), exponent};
}

double widthAtRung(int rung) {
    return binsAtRung(rung).edge(1);
}

int rungNear(double width) {
    return static_cast<int>(std::lround(3 * std::log10(width)));
}

/// Bars that hold unequal numbers of a quantised column's possible values would look like a comb.
RoundBins binsWithoutComb(int rung, double step) {
    const auto isEven = [step](const RoundBins& bins) {
        const double steps = bins.edge(1) / step;
        return steps > 50 || std::abs(steps - std::round(steps)) < 1e-3;
    };
    while (widthAtRung(rung) < step * 0.999) {
        ++rung;
    }
    for (int wider = rung; wider < rung + 3; ++wider) {
        if (isEven(binsAtRung(wider))) {
            return binsAtRung(wider);
        }
    }
    // No round width suits a step such as 0.03, but its own multiples do.
    const int exponent = binsAtRung(rung).exponent - 3;
    const double width = std::floor(widthAtRung(rung) / step + 1e-3) * step;
    const RoundBins multiple{static_cast<int>(std::lround(width / std::pow(10.0, exponent))), exponent};
    return isEven(multiple) ? multiple : binsAtRung(rung);
}

IntegerBins integerBins(Interval range, double width) {
    constexpr double largest = 0x1p63 - 0x1p11;
    range = {std::clamp(range.low + 0.5, -largest, largest), std::clamp(range.high + 0.5, -largest, 2 * largest)};
    if (std::max(std::abs(range.low), std::abs(range.high)) > 0x1p50) {
        // Here only edges on a power of two are doubles, as the range that a brush selects needs them to be.
        width = std::exp2(std::round(std::log2(width)));
    }
    width = std::min(width, 0x1p62);
    const double first = std::max(std::floor(range.low / width), std::ceil(-0x1p63 / width));
    return {static_cast<std::int64_t>(first) * static_cast<std::int64_t>(width), static_cast<std::int64_t>(width),
            static_cast<std::int64_t>(std::max(std::floor(range.high / width) - first, 0.0)) + 1};
}

} // namespace

Bins histogramBins(const HistogramWish& wish) {
    constexpr double mostBars = 2000;
    const Interval range = wish.range;
    // However deep the zoom, doubles must tell the edges apart.
    const double narrowest =
        wish.isInteger ? 0.1 : std::max({std::abs(range.low), std::abs(range.high), 1e-270}) * 0x1p-45;
    const auto rungFor = [&](double bars) { return rungNear(std::max(range.size() / bars, narrowest)); };
    const int rung = std::clamp(rungFor(wish.bars) + wish.widthSteps, rungFor(mostBars), rungFor(1));
    const double step = wish.isInteger ? std::max(std::round(wish.quantum.step), 1.0) : wish.quantum.step;
    RoundBins bins = step > 0 ? binsWithoutComb(rung, step) : binsAtRung(rung);
    const double width = bins.edge(1);
    if (wish.isInteger) {
        return integerBins(range, width);
    }
    bins.first = static_cast<std::int64_t>(std::floor(range.low / width));
    // The quotients round, and may fall on the wrong side of an edge.
    bins.first -= bins.edge(0) > range.low ? 1 : 0;
    bins.count = static_cast<std::int64_t>(std::floor(range.high / width)) - bins.first + 1;
    bins.count += bins.edge(bins.count) <= range.high ? 1 : 0;
    return bins;
}

} // namespace milliard
