#include "core/learn/forest/grower.h"

#include "core/learn/jobs.h"
#include "core/learn/limits.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace milliard::learn {
namespace {

std::vector<std::uint32_t> ranksAlong(Points points, std::size_t axis) {
    std::vector<std::uint64_t> entries(points.size());
    for (std::size_t row = 0; row < entries.size(); ++row) {
        entries[row] = std::uint64_t{sortingKey(points[row][axis])} << 32 | row;
    }
    hwy::Sorter()(entries.data(), entries.size(), hwy::SortAscending());
    std::vector<std::uint32_t> ranks(entries.size());
    std::uint32_t rank = 0;
    for (std::size_t index = 1; index < entries.size(); ++index) {
        rank += entries[index] >> 32 != entries[index - 1] >> 32;
        ranks[static_cast<std::uint32_t>(entries[index])] = rank;
    }
    return ranks;
}

/// A node's points are not sorted, but dealt into buckets that part its own range of ranks evenly, and it is cut
/// between two buckets. So a level takes linear time whatever the number of classes, and yet deeper nodes resolve any
/// clump.
class TreeGrower {
public:
    TreeGrower(const Lessons& lessons, std::size_t bag, Draws& draws)
        : m_lessons(lessons), m_draws(draws), m_axes(lessons.points.dimensions), m_weights(lessons.classes.count),
          m_weightsBelow(lessons.classes.count) {
        static_assert(limits::classes <= UINT16_MAX);
        std::iota(m_axes.begin(), m_axes.end(), 0);
        std::vector<std::uint8_t> times(lessons.points.size());
        for (std::size_t drawn = 0; drawn < bag; ++drawn) {
            ++times[draws.below(times.size())];
        }
        m_bag.reserve(times.size() - std::ranges::count(times, 0));
        for (std::uint32_t row = 0; row < times.size(); ++row) {
            if (times[row] > 0) {
                m_bag.push_back({row, static_cast<std::uint16_t>(lessons.classes.labels[row]), times[row]});
            }
        }
        m_spare.resize(m_bag.size());
        m_ranks.resize(m_bag.size());
        m_bestRanks.resize(m_bag.size());
    }

    DecisionTree grow(const Progress& progress) {
        DecisionTree tree;
        std::vector<std::pair<std::uint32_t, std::span<Example>>> waiting{{0, m_bag}};
        while (!waiting.empty()) {
            progress.throwIfCancelled();
            const auto [node, examples] = waiting.back();
            waiting.pop_back();
            weigh(examples);
            if (const Cut cut = m_shares.size() > 1 ? bestCut(examples) : Cut(); cut.purity > 0) {
                const auto [lower, threshold] = partition(examples, cut);
                const std::uint32_t child = tree.split(node, cut.axis, threshold);
                waiting.emplace_back(child + 1, examples.subspan(lower));
                waiting.emplace_back(child, examples.first(lower));
            } else {
                tree.makeLeaf(node, m_shares);
            }
        }
        tree.shrinkToFit();
        return tree;
    }

private:
    static constexpr std::size_t mostBuckets = 2048;

    struct Example {
        /// Its row; or its bucket, once it has been dealt.
        std::uint32_t place = 0;
        std::uint16_t label = 0;
        std::uint16_t weight = 0;
    };

    struct Cut {
        /// Over both sides: the sum of the classes' squared weights, divided by the side's weight. 0 for no cut.
        double purity = 0;
        std::size_t axis = 0;
        std::uint32_t firstRankAbove = 0;
    };

    void weigh(std::span<const Example> examples) {
        for (const DecisionTree::ClassShare& each : m_shares) {
            m_weights[each.label] = 0;
        }
        m_shares.clear();
        for (const Example& example : examples) {
            if (m_weights[example.label] == 0) {
                m_shares.push_back({example.label});
            }
            m_weights[example.label] += example.weight;
        }
        m_weight = m_squares = 0;
        for (const DecisionTree::ClassShare& each : m_shares) {
            m_weight += m_weights[each.label];
            m_squares += m_weights[each.label] * m_weights[each.label];
        }
        for (DecisionTree::ClassShare& each : m_shares) {
            each.share = static_cast<float>(m_weights[each.label]) / static_cast<float>(m_weight);
        }
    }

    /// Axes on which all the points are equal do not count as tried.
    Cut bestCut(std::span<const Example> examples) {
        Cut best;
        auto trials = static_cast<std::size_t>(std::sqrt(m_axes.size()));
        for (std::size_t next = 0; next < m_axes.size() && trials > 0; ++next) {
            std::swap(m_axes[next], m_axes[next + m_draws.below(m_axes.size() - next)]);
            const Cut cut = cutAlong(m_axes[next], examples);
            trials -= cut.purity > 0;
            if (cut.purity > best.purity) {
                best = cut;
                m_ranks.swap(m_bestRanks);
            }
        }
        return best;
    }

    Cut cutAlong(std::size_t axis, std::span<const Example> examples) {
        const std::uint32_t* allRanks = m_lessons.ranks[axis].data();
        std::uint32_t lowest = UINT32_MAX;
        std::uint32_t highest = 0;
        for (std::size_t index = 0; index < examples.size(); ++index) {
            const std::uint32_t rank = m_ranks[index] = allRanks[examples[index].place];
            lowest = std::min(lowest, rank);
            highest = std::max(highest, rank);
        }
        if (lowest == highest) {
            return {};
        }
        const auto bucketBits = static_cast<int>(std::bit_width(std::min(mostBuckets - 1, 2 * examples.size())));
        const int shift = std::max(0, static_cast<int>(std::bit_width(highest - lowest)) - bucketBits);

        std::array<std::uint32_t, mostBuckets> starts;
        const std::span used(starts.data(), ((highest - lowest) >> shift) + 1);
        std::ranges::fill(used, 0);
        for (std::size_t index = 0; index < examples.size(); ++index) {
            ++starts[(m_ranks[index] - lowest) >> shift];
        }
        std::exclusive_scan(used.begin(), used.end(), used.begin(), 0U);
        for (std::size_t index = 0; index < examples.size(); ++index) {
            const std::uint32_t bucket = (m_ranks[index] - lowest) >> shift;
            m_spare[starts[bucket]++] = {bucket, examples[index].label, examples[index].weight};
        }
        const auto [purity, bucket] = purestCut({m_spare.data(), examples.size()});
        return {purity, axis, lowest + (bucket << shift)};
    }

    /// Its purity, and the first bucket above it.
    std::pair<double, std::uint32_t> purestCut(std::span<const Example> dealt) {
        for (const DecisionTree::ClassShare& each : m_shares) {
            m_weightsBelow[each.label] = 0;
        }
        std::pair<double, std::uint32_t> best;
        // With b below and t in all, the squares above are Σ(t − b)² = Σt² − 2 Σtb + Σb².
        std::int64_t below = 0;
        std::int64_t squaresBelow = 0;
        std::int64_t products = 0;
        std::uint32_t bucket = 0;
        for (const Example& example : dealt) {
            if (example.place != bucket) {
                bucket = example.place;
                const std::int64_t squaresAbove = m_squares - 2 * products + squaresBelow;
                const double purity = static_cast<double>(squaresBelow) / static_cast<double>(below) +
                                      static_cast<double>(squaresAbove) / static_cast<double>(m_weight - below);
                if (purity > best.first) {
                    best = {purity, bucket};
                }
            }
            const std::int64_t weight = example.weight;
            squaresBelow += weight * (2 * m_weightsBelow[example.label] + weight);
            products += weight * m_weights[example.label];
            m_weightsBelow[example.label] += weight;
            below += weight;
        }
        return best;
    }

    /// Returns how many lie below the cut, and a threshold midway between the sides. Rows stay in order on each side,
    /// so that their ranks are read in order.
    std::pair<std::size_t, float> partition(std::span<Example> examples, const Cut& cut) {
        std::size_t lower = 0;
        // Ranks from the cut on come first in this order, and those just below it last.
        std::uint64_t first = UINT64_MAX;
        std::uint64_t last = 0;
        for (std::size_t index = 0; index < examples.size(); ++index) {
            const Example example = examples[index];
            const std::uint32_t rank = m_bestRanks[index];
            const std::uint64_t entry = std::uint64_t{rank - cut.firstRankAbove} << 32 | example.place;
            first = std::min(first, entry);
            last = std::max(last, entry);
            examples[lower] = m_spare[index - lower] = example;
            lower += rank < cut.firstRankAbove;
        }
        std::copy_n(m_spare.begin(), examples.size() - lower, &examples[lower]);
        const float below = m_lessons.points[static_cast<std::uint32_t>(last)][cut.axis];
        const float above = m_lessons.points[static_cast<std::uint32_t>(first)][cut.axis];
        const float middle = std::midpoint(below, above);
        return {lower, middle < above ? middle : below};
    }

    const Lessons& m_lessons;
    Draws& m_draws;
    std::vector<std::size_t> m_axes;
    std::vector<Example> m_bag;
    std::vector<Example> m_spare;

    // Of the node at hand.
    std::vector<std::uint32_t> m_ranks;
    std::vector<std::uint32_t> m_bestRanks;
    std::vector<DecisionTree::ClassShare> m_shares;
    std::vector<std::int64_t> m_weights;
    std::vector<std::int64_t> m_weightsBelow;
    std::int64_t m_weight = 0;
    std::int64_t m_squares = 0;
};

} // namespace

Lessons::Lessons(Points points, Classes classes, const Executor& executor, const Progress& progress)
    : points(points), classes(classes), ranks(points.dimensions) {
    runJobs(ranks.size(), executor, progress,
            [&](std::size_t axis, const Progress& /*progress*/) { ranks[axis] = ranksAlong(points, axis); });
}

DecisionTree growTree(const Lessons& lessons, std::size_t bag, Draws draws, const Progress& progress) {
    return TreeGrower(lessons, bag, draws).grow(progress);
}

} // namespace milliard::learn
