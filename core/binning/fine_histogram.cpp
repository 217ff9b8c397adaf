#include "core/binning/fine_histogram.h"

#include <numeric>

namespace milliard {
namespace {

constexpr double mostBins = 1 << 19;
/// The bins reach this many times as far as the bars.
constexpr std::int64_t reach = 4;

/// Edges that are whole multiples of 10^exponent.
struct DecimalEdges {
    std::int64_t first;
    std::int64_t width;
    std::int64_t count;
    int exponent;

    /// Only where every edge is computed with one rounding, so that equal decimals are equal doubles.
    static std::optional<DecimalEdges> of(const Bins& bins) {
        const auto fits = [](double first, double width, std::int64_t count) {
            return width >= 1 && count >= 1 && std::abs(first) + width * static_cast<double>(count) < 0x1p50;
        };
        if (const auto* whole = std::get_if<IntegerBins>(&bins);
            whole != nullptr &&
            fits(static_cast<double>(whole->first), static_cast<double>(whole->width), whole->count)) {
            return DecimalEdges{whole->first, whole->width, whole->count, 0};
        }
        if (const auto* round = std::get_if<RoundBins>(&bins);
            round != nullptr && std::abs(round->exponent) <= 22 &&
            fits(static_cast<double>(round->first) * round->digit, round->digit, round->count)) {
            return DecimalEdges{round->first * round->digit, round->digit, round->count, round->exponent};
        }
        return std::nullopt;
    }

    /// The same edges, if they can be told in those units.
    std::optional<DecimalEdges> inUnitsOf(int wanted) const {
        DecimalEdges edges = *this;
        for (; edges.exponent > wanted && std::abs(edges.first) + edges.width * count < std::int64_t{1} << 56;
             --edges.exponent) {
            edges = {edges.first * 10, edges.width * 10, count, edges.exponent};
        }
        for (; edges.exponent < wanted && edges.first % 10 == 0 && edges.width % 10 == 0; ++edges.exponent) {
            edges = {edges.first / 10, edges.width / 10, count, edges.exponent};
        }
        return edges.exponent == wanted ? std::optional(edges) : std::nullopt;
    }
};

double sumOf(const GridLayer& layer, std::int64_t from, std::int64_t to) {
    const auto at = [&](std::int64_t bin) {
        return layer.values.begin() + std::clamp<std::int64_t>(bin, 0, std::ssize(layer.values));
    };
    return std::reduce(at(from), at(to));
}

} // namespace

std::optional<Bins> FineHistogram::binsAround(const Bins& bars, DataType type) {
    const std::optional<DecimalEdges> edges = DecimalEdges::of(bars);
    if (!edges) {
        return std::nullopt;
    }
    const Interval range{edgeOf(bars, 0), edgeOf(bars, edges->count)};
    const bool isWhole = std::holds_alternative<IntegerBins>(bars);
    // Bins finer than the column's own precision would be slow to fill, and no use.
    const double precision =
        (std::abs(range.centre()) + reach * range.size()) * (type == DataType::Float32 ? 0x1p-21 : 0x1p-44);
    const int useful = std::min(static_cast<int>(std::ceil(std::log10(precision))), edges->exponent);
    const int exponent =
        std::max({static_cast<int>(std::ceil(std::log10(reach * range.size() / mostBins))), useful, isWhole ? 0 : -22});
    const std::optional<DecimalEdges> fine = edges->inUnitsOf(exponent);
    if (!fine) {
        return std::nullopt;
    }
    const std::int64_t length = fine->width * fine->count;
    const std::int64_t first = fine->first - (reach - 1) * length / 2;
    const auto unit = static_cast<std::int64_t>(isWhole ? std::pow(10.0, exponent) : 1);
    const Bins bins = isWhole ? Bins(IntegerBins{first * unit, unit, reach * length})
                              : Bins(RoundBins{1, exponent, first, reach * length});
    return DecimalEdges::of(bins) ? std::optional(bins) : std::nullopt;
}

Axis FineHistogram::sidesAxis(const Expression& x, double edge) {
    return {Expression::call("<", {x, Expression::literal(edge)}), IntegerBins{0, 1, 2}};
}

std::optional<Grid> FineHistogram::summedInto(const Bins& bars) const {
    const DecimalEdges fine = *DecimalEdges::of(bins.axes[0]);
    std::optional<DecimalEdges> edges = bars.index() == bins.axes[0].index() ? DecimalEdges::of(bars) : std::nullopt;
    edges = edges ? edges->inUnitsOf(fine.exponent) : std::nullopt;
    if (!edges || edges->width % fine.width != 0 || (edges->first - fine.first) % fine.width != 0 ||
        edges->count > fine.count) {
        return std::nullopt;
    }
    const std::int64_t width = edges->width / fine.width;
    const std::int64_t first = (edges->first - fine.first) / fine.width;
    const std::int64_t end = first + width * edges->count;
    if (bins.outside > 0 && (first < 0 || end > fine.count)) {
        return std::nullopt;
    }
    const std::int64_t inside = std::llround(sumOf(bins.layers.front(), first, end));
    Grid grid{{bars}, {GridLayer()}, inside, bins.inside + bins.outside - inside, bins.null};
    for (std::int64_t start = first; start < end; start += width) {
        grid.layers[0].values.push_back(sumOf(bins.layers.back(), start, start + width));
    }
    return grid;
}

std::optional<Grid> FineHistogram::sidesOf(double edge, const Sides* known) const {
    const Bins& fine = bins.axes[0];
    const auto binFrom = [&](double place) -> std::optional<std::int64_t> {
        const std::int64_t bin = binAt(fine, place);
        const bool isBeyond = bin < 0 || place > edgeOf(fine, binCount(fine));
        return (isBeyond ? bins.outside == 0 : edgeOf(fine, bin) == place) ? std::optional(bin) : std::nullopt;
    };
    const GridLayer& shown = bins.layers.back();
    const std::optional<std::int64_t> bin = binFrom(edge);
    if (bin && bins.outside == 0) {
        return Grid{{IntegerBins{0, 1, 2}},
                    {{{sumOf(shown, *bin, binCount(fine)), sumOf(shown, 0, *bin)}}},
                    bins.inside,
                    0,
                    bins.null};
    }
    // A difference of sums is exact only for plain counts.
    const std::optional<std::int64_t> knownBin =
        known != nullptr && bins.layers.size() == 1 ? binFrom(known->edge) : std::nullopt;
    if (!bin || !knownBin) {
        return std::nullopt;
    }
    const double moved = sumOf(shown, 0, *bin) - sumOf(shown, 0, *knownBin);
    Grid grid = known->grid;
    grid.layers[0].values[0] -= moved;
    grid.layers[0].values[1] += moved;
    return grid;
}

} // namespace milliard
