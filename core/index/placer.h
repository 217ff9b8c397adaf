#pragma once

#include "core/index/plane_tree.h"

namespace milliard {

/// The extents of the values in a loose bucket.
using LooseExtents = std::array<Extent, 2>;

/// A node of the tree, with a table that leads several levels down at once. A leaf's table leads to the leaf itself.
struct alignas(8) Hop {
    static constexpr std::uint16_t hasSpike = 1 << 15;

    std::uint32_t table = 0;
    /// Of a leaf, perhaps with hasSpike.
    std::uint16_t bucket = 0;
    /// The table takes this many bits of each coordinate, from `shift` up. In a leaf, that is where positions start.
    std::uint8_t bits = 0;
    std::uint8_t shift = 0;
};

struct alignas(8) Placement {
    std::uint32_t position;
    std::uint32_t bucket;
};

/// Finds the bucket of each row, and its position within a leaf. For any number of threads.
class Placer {
public:
    explicit Placer(const PlaneTree& tree);

    /// At most maxChunkRows, of float32 or float64. `loose` has a place for each loose bucket, and grows to hold the
    /// rows that go there.
    void place(const Chunk& x, const Chunk& y, std::span<Placement, maxChunkRows> placements,
               std::span<LooseExtents> loose) const;

private:
    /// Makes its table, and those below it.
    Hop hopOf(std::size_t node);
    void fillTable(const Hop& owner, std::size_t node, int bits, std::size_t column, std::size_t row);
    int heightOf(std::size_t node, int most) const;
    bool holdsSpike(const PlaneTree::Node& leaf) const;

    std::optional<std::size_t> spikeAt(Point values) const;
    std::size_t zoneOf(std::size_t axis, double value, std::int64_t units) const;
    std::int64_t corner(std::size_t axis) const { return axis == 0 ? m_tree.nodes[0].x : m_tree.nodes[0].y; }

    const PlaneTree& m_tree;
    std::vector<Hop> m_tables;
    Hop m_root;
};

} // namespace milliard
