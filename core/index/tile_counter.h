#pragma once

#include "core/expr/frame.h"
#include "core/index/plane_index.h"

namespace milliard {

/// One thread's means of counting tiles from an index. It takes the coarsest source that is fine enough: a node's tile,
/// else a leaf's positions, else the few rows themselves.
class TileCounter {
public:
    TileCounter(const PlaneIndex& index, const Plane& plane);

    /// False, with `sum` spoilt, if it would have to read so many rows that a scan is better.
    bool addTo(TileSum& sum);

    /// From the table, so far.
    std::int64_t rowsRead() const { return m_rowsRead; }

private:
    void addNode(std::size_t index, TileSum& sum);
    void addLeaf(const PlaneTree::Node& leaf, TileSum& sum);
    void addLoose(std::size_t bucket, TileSum& sum);
    /// Those at m_picks.
    void addRows(std::size_t segment, TileSum& sum);

    const PlaneIndex& m_index;
    const Directory& m_directory;
    const Plane& m_plane;
    std::array<StepPtr, 2> m_values;
    Frame m_frame;
    std::vector<std::uint32_t> m_picks;
    /// How many more rows this tile may read.
    std::int64_t m_allowance = 0;
    std::int64_t m_rowsRead = 0;
};

} // namespace milliard
