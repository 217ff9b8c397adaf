#include "core/geometry/polygon.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <cmath>
#include <cstring>

namespace milliard {
namespace {

/// In cells. It dwarfs the rounding of any coordinate, given the cell size that cellsPerUnit insists on.
constexpr double margin = 0.01;

/// Zero, which puts everything into one cell, if the cells would be too small for their coordinates' precision.
double cellsPerUnit(Interval range, int cells) {
    const double magnitude = std::max({std::abs(range.low), std::abs(range.high), 1e-200});
    return range.size() / cells > magnitude * 1e-12 ? cells / range.size() : 0;
}

} // namespace

Box boundsOf(std::span<const Point> points) {
    Box bounds{{points.front().x, points.front().x}, {points.front().y, points.front().y}};
    for (const Point point : points) {
        bounds = {bounds.x.including(point.x), bounds.y.including(point.y)};
    }
    return bounds;
}

Polygon::Polygon(std::vector<Point> vertices) : m_cells(std::size_t{side} * side), m_edgesOfBand(side) {
    if (vertices.size() < 3 || vertices.size() > limits::polygonVertices) {
        fail("a polygon needs 3 to {} vertices, not {}", limits::polygonVertices, vertices.size());
    }
    if (!std::ranges::all_of(vertices, [](Point p) { return std::abs(p.x) < 1e150 && std::abs(p.y) < 1e150; })) {
        fail("a polygon's vertices must lie within ±1e150");
    }
    m_bounds = boundsOf(vertices);
    m_cellsPerUnit = {cellsPerUnit(m_bounds.x, side), cellsPerUnit(m_bounds.y, side)};
    for (std::uint32_t index = 0; index < vertices.size(); ++index) {
        m_edges.push_back({vertices[index], vertices[(index + 1) % vertices.size()]});
        addEdge(index);
    }
    for (int band = 0; band < side; ++band) {
        fillBand(band);
    }
}

Polygon::Coverage Polygon::coverageOf(const Box& box) const {
    const Box shared{box.x.clippedTo(m_bounds.x), box.y.clippedTo(m_bounds.y)};
    if (shared == m_bounds) {
        return {true, true};
    }
    Coverage coverage{.mayBeOutside = shared != box};
    if (shared.x.isEmpty() || shared.y.isEmpty()) {
        return coverage;
    }
    const int firstColumn = cellOf(shared.x.low, m_bounds.x.low, m_cellsPerUnit.x);
    const int lastColumn = cellOf(shared.x.high, m_bounds.x.low, m_cellsPerUnit.x);
    const int lastBand = cellOf(shared.y.high, m_bounds.y.low, m_cellsPerUnit.y);
    for (int band = cellOf(shared.y.low, m_bounds.y.low, m_cellsPerUnit.y);
         band <= lastBand && !(coverage.mayBeInside && coverage.mayBeOutside); ++band) {
        // Inside and outside never meet without a boundary between them.
        const Cell* first = &m_cells[band * side + firstColumn];
        const bool isMixed =
            std::memchr(first, static_cast<int>(Cell::Boundary), lastColumn - firstColumn + 1) != nullptr;
        coverage.mayBeInside |= isMixed || *first == Cell::Inside;
        coverage.mayBeOutside |= isMixed || *first == Cell::Outside;
    }
    return coverage;
}

void Polygon::addEdge(std::uint32_t index) {
    const auto inCells = [this](Point p) {
        return Point{(p.x - m_bounds.x.low) * m_cellsPerUnit.x, (p.y - m_bounds.y.low) * m_cellsPerUnit.y};
    };
    const Point from = inCells(m_edges[index].from);
    const Point to = inCells(m_edges[index].to);
    const Interval heights = Interval::between(from.y, to.y);
    const auto xAt = [&](double y) {
        return std::lerp(from.x, to.x, std::clamp((y - from.y) / (to.y - from.y), 0.0, 1.0));
    };

    for (int band = cellOf(heights.low - margin, 0, 1); band <= cellOf(heights.high + margin, 0, 1); ++band) {
        m_edgesOfBand[band].push_back(index);
        const Interval crossed = heights.size() < 1 ? Interval::between(from.x, to.x)
                                                    : Interval::between(xAt(band - margin), xAt(band + 1 + margin));
        for (int column = cellOf(crossed.low - margin, 0, 1); column <= cellOf(crossed.high + margin, 0, 1); ++column) {
            m_cells[band * side + column] = Cell::Boundary;
        }
    }
}

void Polygon::fillBand(int band) {
    // No edge passes between neighbours that no edge touches, so one test decides a whole run of cells.
    const std::span<Cell> cells = std::span(m_cells).subspan(static_cast<std::size_t>(band) * side, side);
    for (auto run = cells.begin(); run != cells.end();) {
        const auto end = std::find(run, cells.end(), Cell::Boundary);
        const Point centre{m_bounds.x.at((static_cast<double>(run - cells.begin()) + 0.5) / side),
                           m_bounds.y.at((band + 0.5) / side)};
        if (run != end && windsAround(centre, band)) {
            std::fill(run, end, Cell::Inside);
        }
        run = std::find(end, cells.end(), Cell::Outside);
    }
}

bool Polygon::windsAround(Point point, int band) const {
    int winding = 0;
    for (const std::uint32_t index : m_edgesOfBand[band]) {
        const auto [from, to] = m_edges[index];
        const double leftness = (to.x - from.x) * (point.y - from.y) - (point.x - from.x) * (to.y - from.y);
        winding += static_cast<int>(from.y <= point.y && to.y > point.y && leftness > 0);
        winding -= static_cast<int>(from.y > point.y && to.y <= point.y && leftness < 0);
    }
    return winding != 0;
}

} // namespace milliard
