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
int rungWithoutComb(int rung, double step) {
    while (widthAtRung(rung) < step * 0.999) {
        ++rung;
    }
    for (int wider = rung; wider < rung + 3; ++wider) {
        const double steps = widthAtRung(wider) / step;
        if (steps > 50 || std::abs(steps - std::round(steps)) < 1e-3) {
            return wider;
        }
    }
    return rung;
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
    int rung = std::clamp(rungNear(range.size() / wish.bars) + wish.widthSteps, rungNear(range.size() / mostBars),
                          rungNear(range.size()));
    if (wish.isInteger || wish.quantum.step > 0) {
        rung = rungWithoutComb(rung, wish.isInteger ? 1 : wish.quantum.step);
    }
    const double width = widthAtRung(rung);
    if (wish.isInteger) {
        return integerBins(range, width);
    }
    RoundBins bins = binsAtRung(rung);
    bins.first = static_cast<std::int64_t>(std::floor(range.low / width));
    bins.count = static_cast<std::int64_t>(std::floor(range.high / width)) - bins.first + 1;
    return bins;
}

} // namespace milliard
