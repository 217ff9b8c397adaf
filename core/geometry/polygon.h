#pragma once

#include "core/geometry/point.h"

#include <cstdint>
#include <span>
#include <vector>

namespace milliard {

Box boundsOf(std::span<const Point> points);

/// A closed outline, prepared so that most points are decided by one look-up whatever the number of vertices.
/// Inside means a winding number other than zero, so a lasso that overshoots its start has no hole.
class Polygon {
public:
    /// Throws Error unless there are at least three vertices, all finite.
    explicit Polygon(std::vector<Point> vertices);

    const Box& bounds() const { return m_bounds; }

    /// `point` must lie within bounds().
    bool contains(Point point) const {
        const int band = cellOf(point.y, m_bounds.y.low, m_cellsPerUnit.y);
        const Cell cell = m_cells[band * side + cellOf(point.x, m_bounds.x.low, m_cellsPerUnit.x)];
        return cell == Cell::Boundary ? windsAround(point, band) : cell == Cell::Inside;
    }

    /// What contains() may say of the points in a box. It errs towards both.
    struct Coverage {
        bool mayBeInside = false;
        bool mayBeOutside = false;
    };
    Coverage coverageOf(const Box& box) const;

    /// For kernels that look many points up at once. The cells cut bounds() evenly, and lie row by row.
    enum class Cell : std::uint8_t { Outside, Inside, Boundary };
    static constexpr int side = 512;
    const Cell* cells() const { return m_cells.data(); }
    Point cellScale() const { return m_cellsPerUnit; }

private:
    struct Edge {
        Point from;
        Point to;
    };

    static int cellOf(double value, double low, double cellsPerUnit) {
        return static_cast<int>(std::clamp((value - low) * cellsPerUnit, 0.0, side - 1.0));
    }

    void addEdge(std::uint32_t index);
    void fillBand(int band);
    bool windsAround(Point point, int band) const;

    Box m_bounds;
    Point m_cellsPerUnit;
    std::vector<Edge> m_edges;
    std::vector<Cell> m_cells;
    std::vector<std::vector<std::uint32_t>> m_edgesOfBand;
};

} // namespace milliard
