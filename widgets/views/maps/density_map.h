#pragma once

#include "core/binning/grid.h"
#include "widgets/drawing/density_scene.h"

namespace milliard {

/// One layer's answer for a density view, at the resolution that suits its number of rows.
class DensityMap {
public:
    struct Spot {
        Point place;
        double value;
    };

    /// The grid's first layer counts rows, and a second one holds any statistic. Only counts can be coarsened:
    /// `levels` merges 2^levels bins along each axis.
    /// Counts are drawn divided by `binArea`, which is that of one of the grid's own bins, if it is not 0.
    DensityMap(std::shared_ptr<const Grid> grid, int levels, int minimumCount, double binArea = 0);

    /// How many levels it takes until a typical bin holds a few rows. `share` of the rows went into the counts.
    static int levelsForSparseness(const Grid& grid, double share, int mostLevels);
    /// In the bins that touch `box`.
    static std::int64_t rowsIn(const Grid& grid, const Box& box);

    const std::shared_ptr<const Grid>& grid() const { return m_grid; }
    int levels() const { return m_levels; }
    /// The grid in bins 2^levels times as wide.
    Grid coarsened(int levels) const;
    const std::shared_ptr<const Cells>& cells() const { return m_cells; }
    /// A sorted sample of the finite values in the bins that are not empty.
    const std::vector<double>& spread() const { return m_spread; }
    /// The centres of those bins, by rising value.
    std::vector<Spot> spots() const;

    /// Of the bin that is drawn there.
    double countAt(Point place) const;
    double statisticAt(Point place) const;

private:
    void sampleSpread(std::span<const double> values);

    std::shared_ptr<const Grid> m_grid;
    LatticeBins m_x;
    LatticeBins m_y;
    int m_levels;
    std::shared_ptr<const Cells> m_cells;
    std::vector<double> m_spread;
};

} // namespace milliard
