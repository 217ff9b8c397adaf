#pragma once

#include "core/learn/draws.h"
#include "core/learn/forest/decision_tree.h"
#include "core/learn/methods.h"

namespace milliard::learn {

/// What all trees of a forest learn from.
struct Lessons {
    Points points;
    Classes classes;
    /// By axis and then by point: how many distinct coordinates are lower.
    std::vector<std::vector<std::uint32_t>> ranks;

    Lessons(Points points, Classes classes, const Executor& executor, const Progress& progress);
};

/// From `bag` points, drawn with replacement. Each node is split by Gini's impurity, on the best of √dimensions axes,
/// until its points have one class or one place.
DecisionTree growTree(const Lessons& lessons, std::size_t bag, Draws draws, const Progress& progress);

} // namespace milliard::learn
