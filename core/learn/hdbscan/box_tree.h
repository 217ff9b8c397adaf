#pragma once

#include "core/learn/methods.h"

#include <algorithm>
#include <array>

namespace milliard::learn {

/// A k-d tree whose searches can pass over whole nodes for reasons of their own, which nanoflann's cannot. It knows a
/// point by its place in its own order. All distances are squared.
class BoxTree {
public:
    static constexpr std::uint32_t leafSize = 32;
    /// To each place of a leaf. Those past the last point are infinite.
    using Distances = std::array<float, leafSize>;

    /// It comes before its children, and the left one follows at once.
    struct Node {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t right = 0;

        bool isLeaf() const { return count <= leafSize; }
    };

    explicit BoxTree(const Fitting& fitting);

    std::uint32_t size() const { return m_nodes[0].count; }
    std::span<const Node> nodes() const { return m_nodes; }
    std::uint32_t rowAt(std::uint32_t place) const { return m_rows[place]; }

    /// Calls `visit(first place, distances)` for each leaf, nearer ones first, as far as `enters(node, distance)`
    /// agrees on the way there. No point of a node is nearer than that distance.
    template <class Enters, class Visit>
    void search(const float* point, const Enters& enters, const Visit& visit) const {
        struct Waiting {
            std::uint32_t node;
            float distance;
        };
        std::array<Waiting, 40> stack;
        std::size_t waiting = 0;
        stack[waiting++] = {0, 0};
        while (waiting > 0) {
            const Waiting next = stack[--waiting];
            if (!enters(next.node, next.distance)) {
                continue;
            }
            if (const Node& node = m_nodes[next.node]; node.isLeaf()) {
                visit(node.first, distancesInLeaf(point, node.first));
            } else {
                const auto [toLeft, toRight] = distancesToChildren(point, next.node);
                const bool isLeftNearer = toLeft <= toRight;
                stack[waiting + (isLeftNearer ? 1 : 0)] = {next.node + 1, toLeft};
                stack[waiting + (isLeftNearer ? 0 : 1)] = {node.right, toRight};
                waiting += 2;
            }
        }
    }

private:
    /// Along one axis: the children's low ends, and their high ends negated.
    using Sides = std::array<float, 4>;

    void split(std::uint32_t index, Points points, std::vector<std::pair<float, std::uint32_t>>& room);

    // Both sum in the same order, so that rounding never puts a point nearer than its box.
    std::pair<float, float> distancesToChildren(const float* point, std::uint32_t node) const {
        const Sides* sides = &m_sides[node * m_dimensions];
        Sides sums{};
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            const Sides signs{1, 1, -1, -1};
            Sides gaps;
            for (std::size_t side = 0; side < 4; ++side) {
                gaps[side] = std::max(sides[axis][side] - signs[side] * point[axis], 0.0F);
            }
            for (std::size_t side = 0; side < 4; ++side) {
                const float gap = gaps[side] + gaps[side ^ 2];
                sums[side] += gap * gap;
            }
        }
        return {sums[0], sums[1]};
    }

    Distances distancesInLeaf(const float* point, std::uint32_t first) const {
        const Distances* coordinates = &m_leaves[first / leafSize * m_dimensions];
        Distances sums{};
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
#pragma GCC unroll 32
            for (std::size_t lane = 0; lane < leafSize; ++lane) {
                const float gap = coordinates[axis][lane] - point[axis];
                sums[lane] += gap * gap;
            }
        }
        return sums;
    }

    std::size_t m_dimensions;
    std::vector<Node> m_nodes;
    std::vector<std::uint32_t> m_rows;
    /// For each node, and then each axis.
    std::vector<Sides> m_sides;
    /// For each leaf, and then each axis.
    std::vector<Distances> m_leaves;
};

} // namespace milliard::learn
