#pragma once

#include "core/learn/points.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"

#include <vector>

// Each method fits a Model to at least one point. The result follows from the points and the settings alone, whatever
// the number of threads. They throw Error and Cancelled.
namespace milliard::learn {

struct Fitting {
    Points points;
    std::uint64_t seed = 0;
    const Executor& executor;
    const Progress& progress;
};

/// Where fewer points differ than there are `clusters`, there are fewer clusters. Every probability is 1.
std::unique_ptr<Model> fitKMeans(const Fitting& fitting, int clusters);

/// Gaussians with full covariances. The probability is that of the likeliest.
std::unique_ptr<Model> fitMixture(const Fitting& fitting, int clusters);

struct HdbscanSettings {
    std::int64_t leastSize = 5;
    /// A point's core distance is that to the farthest of so many neighbours, itself included.
    std::int64_t neighbours = 5;
    /// The finest clusters are taken, and not the most lasting.
    bool takesLeaves = false;
};

struct Partition {
    /// Of the points that were fitted.
    std::vector<Label> labels;
    std::vector<float> probabilities;
    /// For others.
    std::unique_ptr<Model> model;
};

Partition fitHdbscan(const Fitting& fitting, const HdbscanSettings& settings);

/// A label for each point, from 0 to below `count`. Some may not occur.
struct Classes {
    std::span<const Label> labels;
    int count = 0;
};

/// The probability is the mean over the trees of the class's share in the leaf.
std::unique_ptr<Model> fitForest(const Fitting& fitting, Classes classes, int trees);

/// The probability is the class's share of the neighbours, which are all points if there are fewer.
std::unique_ptr<Model> fitNeighbours(const Fitting& fitting, Classes classes, int neighbours);

} // namespace milliard::learn
