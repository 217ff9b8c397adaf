#include "core/binning/ruler.h"

#include "core/base/error.h"

#include <bit>
#include <cmath>

namespace milliard {

Ruler::Ruler(std::vector<double> given, LastEdge lastEdge)
    : count(static_cast<std::uint32_t>(given.size() - 1)), edges(std::move(given)),
      scale(count / (edges.back() - edges.front())) {
    const Interval range{edges.front(), edges.back()};
    if (!std::isfinite(range.size())) {
        fail("an axis needs finite limits, not {} and {}", range.low, range.high);
    }
    if (!(range.low < range.high)) {
        fail("an axis's lower limit must be below its upper one, not {} and {}", range.low, range.high);
    }

    constexpr double unitsPerBin = 0x1p32;
    double unevenness = 0;
    for (std::uint32_t index = 0; index <= count; ++index) {
        unevenness = std::max(unevenness, std::abs((edges[index] - range.low) * scale - index));
    }
    const double rounding = std::max(std::abs(range.low), std::abs(range.high)) * 0x1p-50 * scale + 4 / unitsPerBin;
    if (!(unevenness + rounding < 0.5)) {
        fail("{} bins from {} to {} are too narrow for the precision of the numbers", count, range.low, range.high);
    }
    const std::uint64_t guardUnits =
        std::bit_ceil(static_cast<std::uint64_t>((unevenness + rounding) * unitsPerBin) + 1);
    guard = static_cast<double>(guardUnits) / unitsPerBin;
    offset = fixedPointZero + guard - range.low * scale;
    clearOfEdgeBits = static_cast<std::uint32_t>(~(2 * guardUnits - 1));

    if (lastEdge == LastEdge::Included) {
        edges.back() = std::nextafter(edges.back(), HUGE_VAL);
    }
}

} // namespace milliard
