#pragma once

#include "core/analysis/order/entry_sorter.h"
#include "core/binning/accumulator.h"

namespace milliard {

/// Statistics of any kind for rows that have been given their cells, as groups or as bins.
class CellStatistics {
public:
    /// Throws Error for a statistic that makes no sense.
    CellStatistics(const std::vector<Statistic>& statistics, const TableInfo& table, std::size_t cells,
                   const Resources& resources);
    ~CellStatistics();

    void add(Frame& frame, const Hits& hits, std::size_t worker);
    /// A layer for each statistic.
    std::vector<GridLayer> finish(const Progress& progress);

    /// Throws what the constructor would.
    static void check(const Statistic& statistic, const TableInfo& table);

private:
    struct Summed;
    struct Ranked;

    const Resources& m_resources;
    std::size_t m_cells;
    std::size_t m_layers;
    std::vector<std::unique_ptr<Summed>> m_summed;
    /// Statistics of the same values share their sort.
    std::vector<std::unique_ptr<Ranked>> m_ranked;
};

/// A grid with medians, quantiles or MADs, and any other statistics.
Grid rankedGrid(const GridRequest& request, const ChosenRows& rows, const Resources& resources,
                const Progress& progress);

} // namespace milliard
