#include "core/insight/ranking/thumbnail.h"

#include "core/document/navigation.h"

namespace milliard::ranking {

void Thumbnail::add(std::span<const double> x, std::span<const double> y) {
    for (std::size_t row = 0; row < x.size(); ++row) {
        const double across = range.x.fractionOf(x[row]) * side;
        const double up = range.y.fractionOf(y[row]) * side;
        if (across >= 0 && across < side && up >= 0 && up < side) {
            ++counts[static_cast<std::size_t>(up) * side + static_cast<std::size_t>(across)];
        }
    }
}

int thumbnailSide(std::size_t rows) {
    return std::clamp(static_cast<int>(std::sqrt(static_cast<double>(rows)) / 2), 24, 64);
}

Interval bulkOf(std::span<const double> sorted, double tail) {
    const auto skipped = static_cast<std::size_t>(tail * static_cast<double>(sorted.size()));
    return sorted.empty() ? Interval{HUGE_VAL, -HUGE_VAL}
                          : Interval{sorted[skipped], sorted[sorted.size() - 1 - skipped]};
}

Interval framing(Interval one, Interval other) {
    const Interval both{std::min(one.low, other.low), std::max(one.high, other.high)};
    if (both.isEmpty()) {
        return {0, 1};
    }
    return viewable(both.size() > 0 ? both.scaled(1.1, both.centre()) : Interval{both.low - 1, both.high + 1});
}

} // namespace milliard::ranking
