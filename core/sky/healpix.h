#pragma once

#include "core/sky/sphere.h"

#include "core/geometry/point.h"
#include <cstdint>
#include <vector>

namespace milliard::healpix {

/// A nested cell of this order is 0.4 mas wide, and its number holds those of all coarser ones.
inline constexpr int finestOrder = 29;

/// In radians: no position is further than this from the centre of its finest cell.
inline constexpr double finestRadius = 2.1e-9;

/// Of the finest order. The position must be on the sky.
std::uint64_t cellOf(SkyPosition position);
Vector3 centreOf(std::uint64_t cell);

/// `cell` must be one of that order's.
SkyPosition centreOf(int order, std::int64_t cell);
std::int64_t nestedFromRing(int order, std::int64_t cell);

constexpr std::int64_t cellCount(int order) {
    return std::int64_t{12} << (2 * order);
}

/// In square degrees.
constexpr double cellArea(int order) {
    return 4 * std::numbers::pi / degree / degree / static_cast<double>(cellCount(order));
}

// The *sheet* lays the twelve faces out as unit squares, four across and three up. A nested cell of order k is a square
// of side 2^-k there, so whatever bins or indexes a plane in powers of two does so for the sky.

/// The centre of a finest cell.
Point sheetPlaceOf(std::uint64_t cell);
/// Smooth within a face, and good to rounding. `direction` has length 1.
Point sheetPlaceOf(const Vector3& direction);
/// The place must be on the sheet.
Vector3 directionAt(Point place);
std::uint64_t cellAt(Point place);
/// A cap for each face that holds a centre of a cell in `box`. Together they hold all positions in those cells.
std::vector<Cap> capsOver(const Box& box);

/// The finest cells from `first` up to, but without, `end`.
struct CellRange {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
};

/// Finds the cells about a place, which is itself known only by its cell.
class Neighbourhood {
public:
    /// Every position within `radius` radians of one in `cell` lies in ranges(), and passes mayHold().
    void moveTo(std::uint64_t cell, double radius);

    /// They do not overlap.
    const std::vector<CellRange>& ranges() const { return m_ranges; }
    bool mayHold(std::uint64_t cell) const;

private:
    void coverWithinFace(std::uint64_t reach);
    void coverAnywhere(double radius);

    std::uint64_t m_cell = 0;
    /// Along the two axes of the face, in cells; 0 if the neighbourhood may leave the face.
    std::uint64_t m_reach = 0;
    double m_radius = 0;
    std::vector<CellRange> m_ranges;
};

/// Ranges that hold all of a cone, whose radius is in radians, and little else.
std::vector<CellRange> coverCone(const Vector3& centre, double radius, int finerOrders);

} // namespace milliard::healpix
