#pragma once

#include "core/learn/hdbscan/box_tree.h"

#include <numeric>

// Points go by their places in the BoxTree, and distances are squared.
namespace milliard::learn {

struct Edge {
    float length = 0;
    std::uint32_t from = 0;
    std::uint32_t to = 0;

    auto operator<=>(const Edge&) const = default;
};

class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : m_parents(count) { std::iota(m_parents.begin(), m_parents.end(), 0); }

    std::uint32_t rootOf(std::uint32_t member) {
        while (m_parents[member] != member) {
            member = m_parents[member] = m_parents[m_parents[member]];
        }
        return member;
    }

    void attach(std::uint32_t root, std::uint32_t newRoot) { m_parents[root] = newRoot; }

private:
    std::vector<std::uint32_t> m_parents;
};

/// To the farthest of each point's nearest `neighbours`, of which it is one itself.
std::vector<float> coreDistances(const Fitting& fitting, const BoxTree& tree, std::size_t neighbours);

/// The shortest tree where no edge counts as shorter than the core distance at either end, with its edges rising.
std::vector<Edge> spanningTree(const Fitting& fitting, const BoxTree& tree, std::span<const float> cores);

} // namespace milliard::learn
