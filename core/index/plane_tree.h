#pragma once

#include "core/binning/bins.h"
#include "core/binning/tile.h"
#include "core/select/judge.h"

#include <array>

namespace milliard {

/// Parts a plane into buckets of a bounded number of rows. Most are the leaves of a quadtree on the lattice, which is
/// deep where rows are dense. The others are loose: they hold what no leaf suits.
struct PlaneTree {
    /// The root is 2^rootBits units wide, and the deepest leaf as many units as it has positions.
    static constexpr int rootBits = 51;
    static constexpr int deepest = rootBits - positionBits;

    /// Where a coordinate lies. The first buckets hold the rows of each pair of zones.
    enum class Zone : std::uint8_t { Null, MinusInfinity, Below, Root, Above, Infinity };
    static constexpr std::size_t zonesPerAxis = 6;
    static constexpr std::size_t zoneBuckets = zonesPerAxis * zonesPerAxis;

    struct Scale {
        Quantum quantum;
        /// The lattice level whose bins are the units.
        std::int64_t unitLevel = 0;

        /// Holds every value from unit `low` up to unit `high`.
        Extent extentOf(std::int64_t low, std::int64_t high) const;
    };

    struct Node {
        /// Of its low corner, in units from zero.
        std::int64_t x = 0;
        std::int64_t y = 0;
        std::int32_t depth = 0;
        /// Four follow each other, x slowest. Zero in a leaf.
        std::uint16_t firstChild = 0;
        std::uint16_t bucket = 0;

        bool isLeaf() const { return firstChild == 0; }
        int bits() const { return rootBits - depth; }
    };

    struct Recipe {
        std::array<Quantum, 2> quanta;
        /// Tiles that are this many levels coarser in x than in y should be cheapest.
        int skew = 0;
        /// A node with more rows is split, unless the tree would then grow too large.
        std::int64_t leafRows = 0;
        double rowsPerPoint = 1;
    };

    /// From a uniform sample of the values. A poor sample costs speed, and never a count.
    static PlaneTree grow(std::vector<Point> sample, const Recipe& recipe);

    /// Where `node` starts when it is cut into 2^bits bins a side.
    Patch patchOf(const Node& node, int bits) const;

    std::size_t looseBuckets() const { return zoneBuckets + spikes.size(); }
    std::size_t buckets() const { return looseBuckets() + (3 * nodes.size() + 1) / 4; }

    std::array<Scale, 2> scales;
    /// The root first, and never a node before a shallower one.
    std::vector<Node> nodes;
    /// Places so crowded that no splitting would help, in lattice coordinates and sorted. Each has a loose bucket.
    std::vector<Point> spikes;
};

} // namespace milliard
