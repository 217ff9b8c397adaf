#include "core/binning/ruler.h"

#include "core/base/error.h"

#include <bit>
#include <cmath>

namespace milliard {

Ruler::Ruler(std::vector<double> edges, LastEdge lastEdge)
    : count(static_cast<std::uint32_t>(edges.size() - 1)), range{edges.front(), edges.back()},
      scale(count / range.size()), lowerEdges(std::move(edges)) {
    if (!std::isfinite(range.size())) {
        fail("an axis needs finite limits, not {} and {}", range.low, range.high);
    }
    if (!(range.low < range.high)) {
        fail("an axis's lower limit must be below its upper one, not {} and {}", range.low, range.high);
    }

    constexpr double unitsPerBin = 1 << fractionBits;
    double unevenness = 0;
    for (std::uint32_t index = 0; index <= count; ++index) {
        unevenness = std::max(unevenness, std::abs((lowerEdges[index] - range.low) * scale - index));
    }
    const double rounding = std::max(std::abs(range.low), std::abs(range.high)) * 0x1p-50 * scale + 2 / unitsPerBin;
    if (!(unevenness + rounding < 0.5)) {
        fail("{} bins from {} to {} are too narrow for the precision of the numbers", count, range.low, range.high);
    }
    const std::uint64_t guard = std::bit_ceil(static_cast<std::uint64_t>((unevenness + rounding) * unitsPerBin) + 1);
    offset = fixedPointZero + static_cast<double>(guard) / unitsPerBin - range.low * scale;
    clearOfEdgeBits = ((1U << fractionBits) - 1) & ~(2 * guard - 1);

    lowerEdges.back() = HUGE_VAL;
    if (lastEdge == LastEdge::Excluded) {
        range.high = std::nextafter(range.high, range.low);
    }
}

} // namespace milliard
