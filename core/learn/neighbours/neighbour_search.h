#pragma once

#include "core/learn/points.h"
#include "core/scan/progress.h"

#include <memory>
#include <vector>

namespace milliard::learn {

/// Finds the nearest of some points exactly. Which of several equally far ones it finds follows from the points alone.
class NeighbourSearch {
public:
    /// Gets a point's row, and the labels of its neighbours from the nearest on.
    using Taker = std::function<void(std::size_t row, std::span<const Label> neighbours)>;

    /// There are at least as many points as `neighbours`. It keeps a copy of them.
    NeighbourSearch(Points points, std::span<const Label> labels, std::size_t neighbours, const Progress& progress);
    ~NeighbourSearch();

    void forEachOf(Points points, const Taker& take) const;

private:
    struct Index;

    bool treePays(const Progress& progress) const;
    void searchTree(Points points, const Taker& take) const;
    void compareAll(Points points, const Taker& take) const;

    std::unique_ptr<Index> m_index;
    std::vector<Label> m_labels;
    std::size_t m_neighbours;
    bool m_usesTree = true;
};

} // namespace milliard::learn
