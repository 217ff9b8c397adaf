#pragma once

#include "core/geometry/point.h"

#include <cstdint>
#include <vector>

namespace milliard {

/// Nearly even edges, prepared so that one multiply-add finds a value's bin.
///
/// `value * scale + offset` lands in [2^28, 2^29), where a double's low bits are a fixed-point number: the bin, then
/// 24 bits of fraction. The offset includes a guard that exceeds all rounding and unevenness. So the bin is right
/// unless the fraction is under two guards, and only then must the value be compared with the true edge.
struct Ruler {
    static constexpr int fractionBits = 24;
    static constexpr double fixedPointZero = 0x1p28;

    enum class LastEdge : std::uint8_t { Excluded, Included };

    /// Throws Error unless the edges rise in steps that doubles can resolve.
    Ruler(std::vector<double> edges, LastEdge lastEdge);

    std::uint32_t count;
    /// Both ends are inside.
    Interval range;
    double scale;
    double offset = 0;
    /// A value is near an edge if its fixed-point form has none of these bits.
    std::uint64_t clearOfEdgeBits = 0;
    /// Of each bin, then infinity.
    std::vector<double> lowerEdges;
};

} // namespace milliard
