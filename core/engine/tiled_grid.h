#pragma once

#include "core/engine/result_cache.h"
#include "core/index/plane_index.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"

namespace milliard {

/// A density view's grid, put together from tiles that are kept in the cache.
class TiledGrid {
public:
    /// Plain counts on two lattices, within the range where tiles are exact.
    static bool suits(const GridRequest& request);

    TiledGrid(const GridRequest& request, const Digest& planeKey, ResultCache& cache);

    /// These fill in what they can of the missing tiles. The index throws DamagedIndex and Cancelled.
    void takeFromCache(const Executor& executor);
    void takeFromIndex(const PlaneIndex& index, const Plane& plane, const Executor& executor, const Progress& progress);

    bool isWhole() const { return missing().empty(); }
    /// The smallest grid that holds all missing tiles.
    GridRequest missingPart() const;
    /// From the exact answer to missingPart().
    void takeFromScan(const Grid& part);

    /// With any missing tiles taken from `estimate`, an answer to missingPart(). Only `inside` is accounted for.
    Grid compose(const Grid* estimate = nullptr) const;

    int tiles() const { return static_cast<int>(m_tiles.size()); }
    int newTiles() const { return m_newTiles; }
    std::int64_t rowsRead() const { return m_rowsRead; }

private:
    struct Tile {
        Patch patch;
        std::shared_ptr<const PackedTile> counts;
    };

    std::vector<std::size_t> missing() const;
    Digest keyOf(const Patch& patch) const;
    void keep(Tile& tile, PackedTile counts);
    bool sumFinerTiles(TileSum& sum, const Patch& patch) const;

    GridRequest m_request;
    LatticeBins m_x;
    LatticeBins m_y;
    Digest m_planeKey;
    ResultCache& m_cache;
    std::vector<Tile> m_tiles;
    int m_newTiles = 0;
    std::int64_t m_rowsRead = 0;
};

} // namespace milliard
