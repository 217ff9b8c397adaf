#include "core/sky/sky_stencil.h"

#include <algorithm>

namespace milliard {

SkyStencil::SkyStencil(const SkyPolygon& polygon) : m_cells(std::size_t{bands + 1} * columns, Polygon::Cell::Boundary) {
    markSquare(polygon, 0, 0, bands);
    markSquare(polygon, bands, 0, bands);
}

void SkyStencil::markSquare(const SkyPolygon& polygon, int column, int band, int side) {
    // In degrees. It dwarfs the rounding of a float32 on its way to a cell.
    constexpr double margin = 0.002;
    const double halfSide = side * cellDegrees / 2;
    const SkyPosition centre{column * cellDegrees + halfSide, band * cellDegrees + halfSide - 90};
    // No path from the centre is longer than it would be at the square's widest latitude.
    const double widest = std::cos(std::max(std::abs(centre.latitude) - halfSide, 0.0) * degree);
    const double radius = halfSide * std::sqrt(1 + widest * widest) + margin;

    const Polygon::Coverage coverage = polygon.coverageOf({unitVector(centre), radius * degree});
    if (coverage.mayBeInside != coverage.mayBeOutside) {
        for (int row = band; row < band + side; ++row) {
            std::fill_n(&m_cells[row * columns + column], side,
                        coverage.mayBeInside ? Polygon::Cell::Inside : Polygon::Cell::Outside);
        }
    } else if (const int half = side / 2; half > 0) {
        for (const int quarter : {0, 1, 2, 3}) {
            markSquare(polygon, column + quarter % 2 * half, band + quarter / 2 * half, half);
        }
    }
}

} // namespace milliard
