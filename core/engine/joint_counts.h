#pragma once

#include "core/binning/grid_builder.h"
#include "core/engine/brush.h"
#include "core/select/row_filter.h"

namespace milliard {

/// The counts of a linked view's cells for each bar of a brushed axis, summed along the bars. So any run of bars is
/// one subtraction for each cell.
class JointCounts {
public:
    class Builder;

    const Bins& bars() const { return m_bars; }
    std::int64_t rowsIn(std::span<const BarRun> runs) const;
    Grid gridOf(std::span<const BarRun> runs) const;
    std::size_t bytes() const;

private:
    Bins m_bars;
    std::vector<Bins> m_linked;
    /// Each has a slab for each bar, which counts it and those before it.
    std::vector<double> m_rows;
    std::vector<double> m_nulls;
    std::vector<double> m_cells;
};

class JointCounts::Builder {
public:
    /// Without linked axes, it only counts rows.
    Builder(const Axis& bars, const std::vector<Axis>& linked, const TableInfo& table, std::size_t workers);

    void add(Frame& frame, std::size_t worker);
    JointCounts result() const;

private:
    GridBuilder m_rows;
    GridBuilder m_nulls;
    RowFilter m_isNull;
    std::optional<GridBuilder> m_cells;
};

} // namespace milliard
