#include "core/sky/sky_stencil.h"

#include <algorithm>
#include <cmath>

namespace milliard {
namespace {

/// In degrees. It dwarfs the rounding of a position on its way to a cell.
constexpr double roundingMargin = 1e-6;

/// With enough room about the outline that the cells at the rim are decided.
Box fieldAbout(const SkyPolygon::Chart& chart) {
    const SkyPosition centre = skyPosition(chart.centre);
    const double reach = 1.1 * chart.reach / degree + 20 * roundingMargin;
    const bool holdsPole = std::abs(centre.latitude) + reach >= 90;
    const double halfWidth =
        holdsPole ? 180
                  : std::asin(std::min(std::sin(reach * degree) / std::cos(centre.latitude * degree), 1.0)) / degree;
    return {{centre.longitude - halfWidth, centre.longitude + halfWidth},
            {std::max(centre.latitude - reach, -90.0), std::min(centre.latitude + reach, 90.0)}};
}

} // namespace

SkyStencil::SkyStencil(SkyPolygon polygon)
    : m_polygon(std::move(polygon)), m_field(fieldAbout(m_polygon.chart())),
      m_cells(std::size_t{bands + 1} * columns, Polygon::Cell::Boundary) {
    markSquare(0, 0, bands);
    markSquare(bands, 0, bands);
}

void SkyStencil::markSquare(int column, int band, int side) {
    const SkyPosition centre{m_field.x.at((column + side / 2.0) / columns), m_field.y.at((band + side / 2.0) / bands)};
    const double halfWidth = m_field.x.size() * side / columns / 2;
    const double halfHeight = m_field.y.size() * side / bands / 2;
    // No path from the centre is longer than it would be at the square's widest latitude.
    const double widest = std::cos(std::max(std::abs(centre.latitude) - halfHeight, 0.0) * degree);
    const double radius = std::hypot(halfWidth * widest, halfHeight) + roundingMargin;

    const Polygon::Coverage coverage = m_polygon.coverageOf({unitVector(centre), radius * degree});
    if (coverage.mayBeInside != coverage.mayBeOutside) {
        for (int row = band; row < band + side; ++row) {
            std::fill_n(&m_cells[row * columns + column], side,
                        coverage.mayBeInside ? Polygon::Cell::Inside : Polygon::Cell::Outside);
        }
    } else if (const int half = side / 2; half > 0) {
        for (const int quarter : {0, 1, 2, 3}) {
            markSquare(column + quarter % 2 * half, band + quarter / 2 * half, half);
        }
    }
}

} // namespace milliard
