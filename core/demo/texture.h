#pragma once

#include <cstdint>
#include <vector>

namespace milliard::demo {

/// A function of period 1 in x and in y, tabulated in bytes so that it stays in the processor's cache.
class Texture {
public:
    /// A fraction of the period in units of 2^-32, which wraps around by itself.
    using Coordinate = std::uint32_t;

    explicit Texture(std::uint8_t (*function)(double x, double y)) {
        for (std::uint32_t row = 0; row < stride; ++row) {
            for (std::uint32_t column = 0; column < stride; ++column) {
                m_values.push_back(function(1.0 * (column % side) / side, 1.0 * (row % side) / side));
            }
        }
    }

    int nearest(Coordinate x, Coordinate y) const { return *cornerOf(x, y); }

    int interpolated(Coordinate x, Coordinate y) const {
        const std::uint8_t* corner = cornerOf(x, y);
        const auto right = static_cast<int>(x << sideBits >> 24);
        const auto up = static_cast<int>(y << sideBits >> 24);
        const int below = corner[0] * (256 - right) + corner[1] * right;
        const int above = corner[stride] * (256 - right) + corner[stride + 1] * right;
        return (below * (256 - up) + above * up) >> 16;
    }

private:
    static constexpr int sideBits = 9;
    static constexpr std::uint32_t side = 1U << sideBits;
    /// The first row and column are repeated at the far edges.
    static constexpr std::uint32_t stride = side + 1;

    const std::uint8_t* cornerOf(Coordinate x, Coordinate y) const {
        return &m_values[(y >> (32 - sideBits)) * stride + (x >> (32 - sideBits))];
    }

    std::vector<std::uint8_t> m_values;
};

} // namespace milliard::demo
