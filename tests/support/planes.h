#pragma once

#include "core/binning/grid.h"
#include "core/table/table.h"

#include <array>

namespace milliard::test {

/// A table with the columns x and y, of any awkward kind; g, from 0 to 10 with some nulls; id; and the text name.
struct DrawnPlane {
    enum class Order : bool { Shuffled, ByX };

    /// Within a property.
    static DrawnPlane draw(Order order = Order::Shuffled);
    /// Even over a square 100 units wide, and always the same.
    static DrawnPlane even(std::size_t rows, Order order = Order::Shuffled);

    /// Of a row that has both, if there is one.
    Point drawPlace() const;
    /// About a row, at any zoom on each axis.
    Box drawViewport() const;
    /// A condition made of regions about some rows.
    std::string drawSelection() const;

    GridRequest gridOf(const Box& viewport, double bins = 300) const;

    std::shared_ptr<const Table> table;
    std::array<std::vector<double>, 2> values;
    std::array<Quantum, 2> quanta;
    /// About how widely each axis's values spread.
    Point spread{100, 100};
};

} // namespace milliard::test
