#include "core/learn/forest/grower.h"
#include "core/learn/jobs.h"
#include "core/learn/limits.h"
#include "core/learn/methods.h"

#include <algorithm>

namespace milliard::learn {
namespace {

class RandomForest : public Model {
public:
    RandomForest(std::vector<DecisionTree> trees, std::size_t classes)
        : m_trees(std::move(trees)), m_classes(classes) {}

    void label(Points points, std::span<Label> labels, std::span<float> probabilities) const override {
        // Enough to be worth bringing a tree into the cache, and few enough for their votes to take little memory.
        const std::size_t batch = std::clamp<std::size_t>(1'000'000 / m_classes, 1024, 8192);
        for (std::size_t first = 0; first < points.size(); first += batch) {
            const std::size_t count = std::min(batch, points.size() - first);
            Ballot ballot(points.part(first, count), m_classes);
            for (const DecisionTree& tree : m_trees) {
                tree.vote(ballot);
            }
            for (std::size_t row = 0; row < count; ++row) {
                const std::span<const float> votes = ballot.votesOf(row);
                const auto most = std::ranges::max_element(votes);
                labels[first + row] = static_cast<Label>(most - votes.begin());
                probabilities[first + row] = *most / static_cast<float>(m_trees.size());
            }
        }
    }

private:
    std::vector<DecisionTree> m_trees;
    std::size_t m_classes;
};

/// How many points each tree draws: as many as there are, unless a small tree on trial shows that the forest would
/// then outgrow its memory. That takes many points with noisy labels, which smaller bags only smooth.
std::size_t bagFor(const Lessons& lessons, std::size_t trees, const Fitting& fitting) {
    constexpr std::size_t trialBag = 30'000;
    const std::size_t whole = std::min(lessons.points.size(), DecisionTree::mostNodes / 2);
    if (whole <= trialBag) {
        return whole;
    }
    const std::size_t trialBytes = growTree(lessons, trialBag, Draws(fitting.seed, trees), fitting.progress).bytes();
    return std::min(whole, limits::forestBytes * trialBag / (trialBytes * trees));
}

} // namespace

std::unique_ptr<Model> fitForest(const Fitting& fitting, Classes classes, int trees) {
    const Lessons lessons(fitting.points, classes, fitting.executor, fitting.progress.part(0, 0.02));
    std::vector<DecisionTree> grown(trees);
    const std::size_t bag = bagFor(lessons, grown.size(), fitting);
    const auto grow = [&](std::size_t tree, const Progress& progress) {
        grown[tree] = growTree(lessons, bag, Draws(fitting.seed, tree), progress);
    };
    runJobs(grown.size(), fitting.executor, fitting.progress.part(0.02, 1), grow);
    return std::make_unique<RandomForest>(std::move(grown), classes.count);
}

} // namespace milliard::learn
