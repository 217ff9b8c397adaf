#pragma once

#include "core/engine/engine.h"
#include "core/table/table.h"

namespace milliard::node {

/// Nested HEALPix cells that hold every row of a table, as an IVOA MOC 2.0.
class Footprint {
public:
    static constexpr int finestOrder = 10;
    /// The order is the finest that needs no more.
    static constexpr std::size_t mostCells = 2'000;

    /// Blocks for one pass. Throws Error and Cancelled.
    static Footprint of(Engine& engine, const TableRef& table, const SkyColumns& position, const Progress& progress);
    static Footprint unionOf(std::span<const Footprint> parts);

    /// The ASCII serialisation, such as "3/7 9-11 4/33 6/".
    std::string text() const;
    /// The rows and keywords of the FITS serialisation.
    Table table() const;

private:
    /// From a flag for each cell of the finest order.
    explicit Footprint(std::vector<std::uint8_t> isCovered);

    /// For each order, rising. Four siblings are their parent instead.
    std::vector<std::vector<std::int64_t>> m_cells;
};

} // namespace milliard::node
