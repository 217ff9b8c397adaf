#pragma once

#include "core/geometry/point.h"

#include <cstdint>
#include <vector>

namespace milliard {

/// Nearly even edges, prepared so that one multiply-add finds a value's bin.
///
/// `value * scale + offset` lands in [2^20, 2^21), where a double's upper half is a constant plus the bin, and its
/// lower half the fraction of a bin. Any other value, NaN too, gives an upper half that is no bin's. The offset
/// includes a guard that exceeds all rounding and unevenness. So the bin is right unless the fraction is under two
/// guards, and only then must the value be compared with the true edge.
struct Ruler {
    static constexpr double fixedPointZero = 0x1p20;
    /// With more bins than this, only binOf() works.
    static constexpr std::uint32_t mostFixedPointBins = (1U << 20) - 2;

    enum class LastEdge : std::uint8_t { Excluded, Included };

    /// Throws Error unless the edges rise in steps that doubles can resolve.
    Ruler(std::vector<double> given, LastEdge lastEdge);

    /// Or `count`, for a value that is outside or NaN.
    std::uint32_t binOf(double value) const {
        if (!(value >= edges.front() && value < edges.back())) {
            return count;
        }
        const auto guess = static_cast<std::uint32_t>((value - edges.front()) * scale + guard);
        return guess - (value < edges[guess] ? 1 : 0);
    }

    std::uint32_t count;
    /// The lowest value of each bin, then the lowest that is above them all.
    std::vector<double> edges;
    double scale;
    /// In bins.
    double guard = 0;
    double offset = 0;
    /// A value is near an edge if its fraction has none of these bits.
    std::uint32_t clearOfEdgeBits = 0;
};

} // namespace milliard
