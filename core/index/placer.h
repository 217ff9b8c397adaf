#pragma once

#include "core/index/plane_tree.h"

namespace milliard {

/// The extents of the values in a loose bucket.
using LooseExtents = std::array<Extent, 2>;

/// Finds the bucket of each row, and its position within a leaf. For any number of threads.
class Placer {
public:
    explicit Placer(const PlaneTree& tree);

    /// At most maxChunkRows. `loose` has a place for each loose bucket, and grows to hold the rows that go there.
    void place(std::span<const double> x, std::span<const double> y, std::uint16_t* buckets, std::uint32_t* positions,
               std::span<LooseExtents> loose) const;

private:
    /// All that the loop needs of a node, small enough to stay in the nearest cache.
    struct Fork {
        std::uint16_t firstChild = 0;
        std::uint16_t bucket = 0;
        std::uint8_t bits = 0;
        bool hasSpike = false;
    };

    static constexpr int shortcutDepth = 10;

    /// From units that count from the root's corner.
    std::size_t leafAt(std::int64_t x, std::int64_t y) const;
    std::optional<std::size_t> spikeAt(Point values) const;
    std::size_t zoneOf(std::size_t axis, double value, std::int64_t units) const;
    std::int64_t corner(std::size_t axis) const { return axis == 0 ? m_tree.nodes[0].x : m_tree.nodes[0].y; }

    const PlaneTree& m_tree;
    std::vector<Fork> m_forks;
    /// For each square at shortcutDepth, the deepest node that holds all of it.
    std::vector<std::uint16_t> m_shortcuts;
};

} // namespace milliard
