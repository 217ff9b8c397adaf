#include "core/insight/ranking/overlay.h"

#include <numeric>

namespace milliard::ranking {
namespace {

constexpr std::size_t mostBars = 48;

std::vector<double> scaledToTallest(std::vector<double> bars) {
    const double tallest = bars.empty() ? 0 : std::ranges::max(bars);
    for (double& bar : bars) {
        bar = tallest > 0 ? bar / tallest : 0;
    }
    return bars;
}

std::vector<double> barsOfNumbers(const SpecialColumn& column, const Spread& spread, Interval range) {
    std::vector<double> bars(mostBars);
    const auto placeOf = [&](double value) {
        return range.fractionOf(std::clamp(value, range.low, range.high)) * mostBars;
    };
    for (std::size_t bin = 0; bin < spread.counts.size(); ++bin) {
        const Interval ends{column.edges[bin], column.edges[bin + 1]};
        const auto count = static_cast<double>(spread.counts[bin]);
        const Interval shown{placeOf(ends.low), placeOf(ends.high)};
        if (!(shown.size() > 0)) {
            continue;
        }
        const double perBar = std::isfinite(ends.size()) ? count * (range.size() / ends.size()) / mostBars : count;
        for (auto bar = static_cast<std::size_t>(shown.low); bar < mostBars && static_cast<double>(bar) < shown.high;
             ++bar) {
            bars[bar] += perBar * shown.clippedTo({static_cast<double>(bar), static_cast<double>(bar + 1)}).size();
        }
    }
    return scaledToTallest(std::move(bars));
}

/// The texts that make up most of either side, in the order of the column's.
Overlay overlayOfTexts(const SpecialColumn& column) {
    constexpr std::size_t mostTextBars = 16;
    const auto sharesOf = [](const Spread& spread) {
        return scaledToTallest({spread.counts.begin(), spread.counts.end()});
    };
    const std::vector<double> selected = sharesOf(column.selected);
    const std::vector<double> rest = sharesOf(column.rest);
    std::vector<std::size_t> bins(selected.size());
    std::iota(bins.begin(), bins.end(), 0);
    std::ranges::stable_sort(bins, {}, [&](std::size_t bin) { return -std::max(selected[bin], rest[bin]); });
    bins.resize(std::min(bins.size(), mostTextBars));
    std::ranges::sort(bins);
    Overlay overlay;
    for (const std::size_t bin : bins) {
        overlay.selected.push_back(selected[bin]);
        overlay.rest.push_back(rest[bin]);
    }
    return overlay;
}

} // namespace

std::pair<double, Interval> quantileOf(const SpecialColumn& column, const Spread& spread, double share) {
    double left = share * static_cast<double>(spread.values());
    std::size_t bin = 0;
    for (; bin + 1 < spread.counts.size() && left > static_cast<double>(spread.counts[bin]); ++bin) {
        left -= static_cast<double>(spread.counts[bin]);
    }
    const Interval ends{column.edges[bin], column.edges[bin + 1]};
    return {std::isfinite(ends.size()) ? ends.at(left / static_cast<double>(spread.counts[bin]))
            : std::isinf(ends.low)     ? ends.high
                                       : ends.low,
            ends};
}

Overlay overlayOf(const SpecialColumn& column) {
    if (column.binning == SpecialColumn::Binning::Texts) {
        return overlayOfTexts(column);
    }
    if (column.binning == SpecialColumn::Binning::Presence) {
        const auto barsOf = [](const Spread& spread) {
            return scaledToTallest({1 - spread.nullShare(), spread.nullShare()});
        };
        return {{}, barsOf(column.selected), barsOf(column.rest)};
    }
    const auto bulkIn = [&](const Spread& spread, double tail) {
        if (spread.values() == 0) {
            return Interval{HUGE_VAL, -HUGE_VAL};
        }
        const auto [low, bin] = quantileOf(column, spread, tail);
        const Interval bulk{low, quantileOf(column, spread, 1 - tail).first};
        // One bin alone would fill the picture, and look like a spread of values.
        return bulk.size() < bin.size() && std::isfinite(bin.size()) ? bin.scaled(8, bin.centre()) : bulk;
    };
    const Interval range = framing(bulkIn(column.selected, 0.03), bulkIn(column.rest, 0.01));
    return {range, barsOfNumbers(column, column.selected, range), barsOfNumbers(column, column.rest, range)};
}

} // namespace milliard::ranking
