#pragma once

#include "core/binning/accumulator.h"
#include "core/binning/compiled_axis.h"
#include "core/expr/frame.h"

namespace milliard {

/// Fills a grid from the frames of a scan. Each worker has cells of its own, made when it first needs them.
class GridBuilder {
public:
    /// Throws Error for a request that makes no sense or passes a limit.
    GridBuilder(const GridRequest& request, const TableInfo& table, std::size_t workers);
    ~GridBuilder();

    void add(Frame& frame, std::size_t worker);

    /// Of the rows so far, with counts and sums multiplied by `scale`. Not while a worker is adding.
    Grid result(double scale) const;

private:
    class Part;

    std::vector<Bins> m_bins;
    std::size_t m_cells;
    /// One or two; further axes are folded into the second.
    std::vector<CompiledAxis> m_axes;
    std::vector<CompiledStatistic> m_statistics;
    std::vector<std::unique_ptr<Part>> m_parts;
};

} // namespace milliard
