#pragma once

#include "core/demo/arithmetic.h"

#include <cstddef>
#include <vector>

namespace milliard::demo {

/// A function of period 1 in x and in y, tabulated once so that each of a billion rows can afford it.
class Texture {
public:
    template <class Function>
    explicit Texture(Function function) : m_values(stride * stride) {
        for (std::size_t row = 0; row < stride; ++row) {
            for (std::size_t column = 0; column < stride; ++column) {
                m_values[row * stride + column] = static_cast<float>(
                    function(static_cast<double>(column % side) / side, static_cast<double>(row % side) / side));
            }
        }
    }

    /// For coordinates above -1024.
    double operator()(double x, double y) const {
        const double across = (x + 1024) * side;
        const double up = (y + 1024) * side;
        const auto column = static_cast<std::ptrdiff_t>(across);
        const auto row = static_cast<std::ptrdiff_t>(up);
        const float* corner = &m_values[(row & (side - 1)) * stride + (column & (side - 1))];
        const double right = across - static_cast<double>(column);
        return blend(blend(corner[0], corner[1], right), blend(corner[stride], corner[stride + 1], right),
                     up - static_cast<double>(row));
    }

private:
    static constexpr std::size_t side = 512;
    /// The first row and column are repeated at the far edges.
    static constexpr std::size_t stride = side + 1;

    std::vector<float> m_values;
};

} // namespace milliard::demo
