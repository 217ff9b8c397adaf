#include "widgets/views/maps/density_map.h"

#include <cmath>

namespace milliard {
namespace {

const LatticeBins& latticeOf(const Grid& grid, std::size_t axis) {
    return std::get<LatticeBins>(grid.axes[axis]);
}

/// The grid's ends must be aligned to `levels`.
std::vector<double> coarseCounts(const Grid& grid, int levels) {
    const std::int64_t columns = latticeOf(grid, 0).count;
    const std::int64_t rows = latticeOf(grid, 1).count;
    std::vector<double> counts((columns >> levels) * (rows >> levels));
    const double* fine = grid.layers[0].values.data();
    for (std::int64_t column = 0; column < columns; ++column) {
        double* coarse = &counts[(column >> levels) * (rows >> levels)];
        for (std::int64_t row = 0; row < rows; ++row) {
            coarse[row >> levels] += *fine++;
        }
    }
    return counts;
}

} // namespace

DensityMap::DensityMap(std::shared_ptr<const Grid> grid, int levels, int minimumCount, double binArea)
    : m_grid(std::move(grid)), m_x(latticeOf(*m_grid, 0).coarsened(levels)),
      m_y(latticeOf(*m_grid, 1).coarsened(levels)), m_levels(levels) {
    std::vector<double> values = coarseCounts(*m_grid, levels);
    const bool isCount = m_grid->layers.size() == 1;
    const double perArea = binArea > 0 ? 1 / std::ldexp(binArea, 2 * levels) : 1;
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
        values[cell] = values[cell] < minimumCount ? nullNumber
                       : isCount                   ? values[cell] * perArea
                                                   : m_grid->layers[1].values[cell];
    }
    sampleSpread(values);

    Cells cells{{{m_x.edge(0), m_x.edge(m_x.count)}, {m_y.edge(0), m_y.edge(m_y.count)}},
                static_cast<int>(m_x.count),
                static_cast<int>(m_y.count),
                isCount || m_spread.empty() ? 0 : m_spread[m_spread.size() / 2],
                std::vector<float>(values.size())};
    std::ranges::transform(values, cells.values.begin(), [origin = cells.origin](double value) {
        return std::isnan(value) ? Cells::empty : static_cast<float>(std::clamp(value - origin, -1e37, 1e37));
    });
    m_cells = std::make_shared<const Cells>(std::move(cells));
}

Grid DensityMap::coarsened(int levels) const {
    return levels == 0 ? *m_grid
                       : Grid{{latticeOf(*m_grid, 0).coarsened(levels), latticeOf(*m_grid, 1).coarsened(levels)},
                              {{coarseCounts(*m_grid, levels)}}};
}

void DensityMap::sampleSpread(std::span<const double> values) {
    constexpr std::size_t enough = 10'000;
    const auto isFinite = [](double value) { return std::isfinite(value); };
    const std::size_t stride = std::ranges::count_if(values, isFinite) / enough + 1;
    std::size_t untilNext = 1;
    for (const double value : values) {
        if (isFinite(value) && --untilNext == 0) {
            m_spread.push_back(value);
            untilNext = stride;
        }
    }
    std::ranges::sort(m_spread);
}

int DensityMap::levelsForSparseness(const Grid& grid, double share, int mostLevels) {
    constexpr double fewRows = 2.5;
    int levels = 0;
    for (; levels < mostLevels; ++levels) {
        const auto occupied = std::ranges::count_if(coarseCounts(grid, levels), [](double count) { return count > 0; });
        if (static_cast<double>(grid.inside) * share >= fewRows * static_cast<double>(occupied)) {
            break;
        }
    }
    return levels;
}

std::int64_t DensityMap::rowsIn(const Grid& grid, const Box& box) {
    const auto touched = [&](std::size_t axis, Interval range) {
        return std::pair{std::max<std::int64_t>(binAt(grid.axes[axis], range.low), 0),
                         std::min(binAt(grid.axes[axis], range.high) + 1, binCount(grid.axes[axis]))};
    };
    const auto [firstColumn, endColumn] = touched(0, box.x);
    const auto [firstRow, endRow] = touched(1, box.y);
    double rows = 0;
    for (std::int64_t column = firstColumn; column < endColumn; ++column) {
        const auto counts = grid.layers[0].values.begin() + column * latticeOf(grid, 1).count;
        rows = std::accumulate(counts + firstRow, counts + endRow, rows);
    }
    return std::llround(rows);
}

std::vector<DensityMap::Spot> DensityMap::spots() const {
    std::vector<Spot> spots;
    const Cells& cells = *m_cells;
    const float* value = cells.values.data();
    for (int column = 0; column < cells.columns; ++column) {
        for (int row = 0; row < cells.rows; ++row, ++value) {
            if (*value != Cells::empty) {
                spots.push_back(
                    {{cells.extent.x.at((column + 0.5) / cells.columns), cells.extent.y.at((row + 0.5) / cells.rows)},
                     cells.origin + *value});
            }
        }
    }
    std::ranges::stable_sort(spots, {}, &Spot::value);
    return spots;
}

double DensityMap::countAt(Point place) const {
    const std::int64_t column = binAt(m_x, place.x);
    const std::int64_t row = binAt(m_y, place.y);
    if (column < 0 || column >= m_x.count || row < 0 || row >= m_y.count) {
        return 0;
    }
    double count = 0;
    for (std::int64_t fine = column << m_levels; fine < (column + 1) << m_levels; ++fine) {
        const auto counts = m_grid->layers[0].values.begin() + (fine * m_y.count << m_levels);
        count = std::accumulate(counts + (row << m_levels), counts + ((row + 1) << m_levels), count);
    }
    return count;
}

double DensityMap::statisticAt(Point place) const {
    if (m_grid->layers.size() == 1 || countAt(place) == 0) {
        return nullNumber;
    }
    return m_grid->layers[1].values[binAt(m_x, place.x) * m_y.count + binAt(m_y, place.y)];
}

} // namespace milliard
