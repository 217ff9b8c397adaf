#include "core/engine/tiled_grid.h"

#include "core/index/tile_counter.h"

#include <numeric>

namespace milliard {
namespace {

const LatticeBins& latticeOf(const Bins& bins) {
    return std::get<LatticeBins>(bins);
}

bool suitsTiles(const Bins& bins) {
    const auto* lattice = std::get_if<LatticeBins>(&bins);
    if (lattice == nullptr || lattice->count < 1 || lattice->count > 7'000 || std::abs(lattice->level) > 900) {
        return false;
    }
    const double reach = std::abs(static_cast<double>(lattice->first)) + static_cast<double>(lattice->count + tileSide);
    const auto [step, origin] = lattice->quantum;
    if (step > 0 && lattice->level < 0) {
        return false;
    }
    // So far out, the number of a value's step would be lost in rounding.
    const bool isBlurred =
        step > 0 && (step != 1 || origin != 0) && std::ldexp(reach, lattice->level) + std::abs(origin) / step > 0x1p46;
    return reach < 0x1p47 && !isBlurred;
}

/// Copies the bins that a grid shares with a rectangle of counts, x slowest.
template <class Count>
void paste(const Count* counts, const LatticeBins& x, const LatticeBins& y, Grid& grid) {
    const LatticeBins& across = latticeOf(grid.axes[0]);
    const LatticeBins& upwards = latticeOf(grid.axes[1]);
    const std::int64_t bottom = std::max(y.first, upwards.first);
    const std::int64_t height = std::min(y.first + y.count, upwards.first + upwards.count) - bottom;
    const std::int64_t right = std::min(x.first + x.count, across.first + across.count);
    for (std::int64_t column = std::max(x.first, across.first); column < right; ++column) {
        std::copy_n(counts + (column - x.first) * y.count + (bottom - y.first), height,
                    &grid.layers[0].values[(column - across.first) * upwards.count + (bottom - upwards.first)]);
    }
}

} // namespace

bool TiledGrid::suits(const GridRequest& request) {
    return request.axes.size() == 2 && request.statistics.size() == 1 && request.statistics[0].isPlainCount() &&
           suitsTiles(request.axes[0].bins) && suitsTiles(request.axes[1].bins);
}

TiledGrid::TiledGrid(const GridRequest& request, const Digest& planeKey, ResultCache& cache)
    : m_request(request), m_x(latticeOf(request.axes[0].bins)), m_y(latticeOf(request.axes[1].bins)),
      m_planeKey(planeKey), m_cache(cache) {
    const LatticeBins columns = m_x.coarsened(tileBits);
    const LatticeBins rows = m_y.coarsened(tileBits);
    for (std::int64_t column = columns.first; column < columns.first + columns.count; ++column) {
        for (std::int64_t row = rows.first; row < rows.first + rows.count; ++row) {
            m_tiles.push_back({{{m_x.level, column * tileSide}, {m_y.level, row * tileSide}}});
        }
    }
}

Digest TiledGrid::keyOf(const Patch& patch) const {
    return m_planeKey.with(patch.x.level).with(patch.y.level).with(patch.x.first).with(patch.y.first);
}

std::vector<std::size_t> TiledGrid::missing() const {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < m_tiles.size(); ++place) {
        if (!m_tiles[place].counts) {
            places.push_back(place);
        }
    }
    return places;
}

void TiledGrid::keep(Tile& tile, PackedTile counts) {
    constexpr std::size_t overhead = 256;
    tile.counts = std::make_shared<const PackedTile>(std::move(counts));
    m_cache.insert(keyOf(tile.patch), tile.counts, tile.counts->size() + overhead);
}

bool TiledGrid::sumFinerTiles(TileSum& sum, const Patch& patch) const {
    constexpr std::array<std::array<int, 2>, 6> refinements{{{1, 0}, {0, 1}, {1, 1}, {2, 1}, {1, 2}, {2, 2}}};
    for (const auto [xLevels, yLevels] : refinements) {
        std::vector<Tile> finer;
        for (int place = 0; place < 1 << (xLevels + yLevels) && (finer.empty() || finer.back().counts); ++place) {
            const Patch part{{patch.x.level - xLevels, (patch.x.first << xLevels) + (place >> yLevels) * tileSide},
                             {patch.y.level - yLevels, (patch.y.first << yLevels) + place % (1 << yLevels) * tileSide}};
            finer.push_back({part, m_cache.find<const PackedTile>(keyOf(part))});
        }
        if (finer.back().counts) {
            sum.start(patch);
            for (const Tile& tile : finer) {
                sum.addTile(tile.patch, *tile.counts);
            }
            return true;
        }
    }
    return false;
}

void TiledGrid::takeFromCache(const Executor& executor) {
    for (Tile& tile : m_tiles) {
        tile.counts = m_cache.find<const PackedTile>(keyOf(tile.patch));
    }
    const std::vector<std::size_t> places = missing();
    m_newTiles = static_cast<int>(places.size());
    std::vector<TileSum> sums(executor.workers());
    executor.forEach(places.size(), [&](std::size_t index, std::size_t worker) {
        if (Tile& tile = m_tiles[places[index]]; sumFinerTiles(sums[worker], tile.patch)) {
            keep(tile, sums[worker].packed());
        }
    });
}

void TiledGrid::takeFromIndex(const PlaneIndex& index, const Plane& plane, const Executor& executor,
                              const Progress& progress) {
    const std::vector<std::size_t> places = missing();
    std::vector<std::optional<PackedTile>> counted(places.size());
    std::vector<TileSum> sums(executor.workers());
    // More are better gathered in the table's order, which at worst reads it from the disk once.
    constexpr std::int64_t mostRows = 1 << 15;
    std::atomic<std::int64_t> allowance = mostRows;
    bool wasCancelled = false;
    try {
        executor.forEach(places.size(), [&](std::size_t place, std::size_t worker) {
            sums[worker].start(m_tiles[places[place]].patch);
            if (TileCounter(index, plane, allowance, progress).addTo(sums[worker])) {
                counted[place] = sums[worker].packed();
            }
        });
    } catch (const Cancelled&) {
        // The tiles that are done are kept first, or a steady pan over a slow disk would never get anywhere.
        wasCancelled = true;
    }
    index.checkIntact();
    plane.table->checkIntact();
    m_rowsRead += mostRows - allowance;
    for (std::size_t place = 0; place < places.size(); ++place) {
        if (counted[place]) {
            keep(m_tiles[places[place]], std::move(*counted[place]));
        }
    }
    if (wasCancelled) {
        throw Cancelled();
    }
}

GridRequest TiledGrid::missingPart() const {
    const std::vector<std::size_t> places = missing();
    GridRequest part = m_request;
    for (const std::size_t axis : {0, 1}) {
        const auto firstOf = [&](std::size_t place) {
            return axis == 0 ? m_tiles[place].patch.x.first : m_tiles[place].patch.y.first;
        };
        const auto [lowest, highest] = std::ranges::minmax(places, {}, firstOf);
        auto& bins = std::get<LatticeBins>(part.axes[axis].bins);
        bins.first = firstOf(lowest);
        bins.count = firstOf(highest) + tileSide - bins.first;
    }
    return part;
}

void TiledGrid::takeFromScan(const Grid& part) {
    const LatticeBins& x = latticeOf(part.axes[0]);
    const LatticeBins& y = latticeOf(part.axes[1]);
    TileSum sum;
    for (const std::size_t place : missing()) {
        const Patch& patch = m_tiles[place].patch;
        sum.start(patch);
        for (std::int64_t column = 0; column < tileSide; ++column) {
            const double* counts =
                &part.layers[0].values[(patch.x.first - x.first + column) * y.count + patch.y.first - y.first];
            for (std::int64_t row = 0; row < tileSide; ++row) {
                sum.addCell(column, row, static_cast<std::int64_t>(counts[row]));
            }
        }
        keep(m_tiles[place], sum.packed());
    }
}

Grid TiledGrid::compose(const Grid* estimate) const {
    Grid grid{{m_x, m_y}};
    std::vector<double>& values = grid.layers.emplace_back().values;
    values.resize(m_x.count * m_y.count);
    if (estimate != nullptr) {
        paste(estimate->layers[0].values.data(), latticeOf(estimate->axes[0]), latticeOf(estimate->axes[1]), grid);
    }
    for (const Tile& tile : m_tiles) {
        visitCounts(tile.counts ? *tile.counts : std::string_view(), [&](const auto* counts) {
            paste(counts, {0, tile.patch.x.first, tileSide}, {0, tile.patch.y.first, tileSide}, grid);
        });
    }
    // Whole numbers add up exactly in any order.
    grid.inside = std::llround(std::reduce(values.begin(), values.end()));
    return grid;
}

} // namespace milliard
