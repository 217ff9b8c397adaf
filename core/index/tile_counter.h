#pragma once

#include "core/expr/frame.h"
#include "core/index/plane_index.h"
#include "core/scan/progress.h"

namespace milliard {

/// One thread's means of counting tiles from an index. It takes the coarsest source that is fine enough: a node's tile,
/// else a leaf's positions, else the few rows themselves.
class TileCounter {
public:
    /// `allowance` is how many more rows may be read from the table, by this and by the others that count for one view.
    TileCounter(const PlaneIndex& index, const Plane& plane, std::atomic<std::int64_t>& allowance,
                const Progress& progress);

    /// False, with `sum` spoilt, if the allowance is too small. Throws DamagedIndex and Cancelled.
    bool addTo(TileSum& sum);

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
    std::atomic<std::int64_t>& m_allowance;
    const Progress& m_progress;
    bool m_isSpoilt = false;
};

} // namespace milliard
