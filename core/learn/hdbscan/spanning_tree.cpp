#include "core/learn/hdbscan/spanning_tree.h"

#include <atomic>
#include <cmath>

namespace milliard::learn {
namespace {

/// Calls `visit(first, end)` for runs of neighbouring places.
template <class Visit>
void forEachRun(const Fitting& fitting, const Progress& progress, const Visit& visit) {
    constexpr std::size_t run = 256;
    const std::size_t size = fitting.points.size();
    fitting.executor.forEach((size + run - 1) / run, [&](std::size_t index, std::size_t worker) {
        progress.throwIfCancelled();
        if (worker == 0 && index % 16 == 0) {
            progress.tell(static_cast<double>(index * run) / static_cast<double>(size));
        }
        visit(static_cast<std::uint32_t>(index * run), static_cast<std::uint32_t>(std::min(size, (index + 1) * run)));
    });
}

int countBelow(const BoxTree::Distances& distances, float limit) {
    int count = 0;
    for (const float distance : distances) {
        count += distance < limit ? 1 : 0;
    }
    return count;
}

/// The smallest so many of the distances that it is offered.
class Smallest {
public:
    explicit Smallest(std::size_t wanted) : m_wanted(wanted), m_found(2 * wanted + BoxTree::leafSize) {}

    /// There must be enough below `limit`.
    void restart(float limit) {
        m_count = 0;
        m_limit = limit;
    }

    float limit() const { return m_limit; }

    void offer(const BoxTree::Distances& distances) {
        if (countBelow(distances, m_limit) == 0) {
            return;
        }
        for (const float distance : distances) {
            m_found[m_count] = distance;
            m_count += distance < m_limit ? 1 : 0;
        }
        if (m_count > m_wanted + m_wanted / 2) {
            narrow();
        }
    }

    /// False if there were too few.
    bool narrow() {
        if (m_count < m_wanted) {
            return false;
        }
        const std::span found = std::span(m_found).first(std::exchange(m_count, m_wanted));
        std::ranges::nth_element(found, found.begin() + static_cast<std::ptrdiff_t>(m_wanted - 1));
        m_limit = found[m_wanted - 1];
        return true;
    }

private:
    std::size_t m_wanted;
    std::vector<float> m_found;
    std::size_t m_count = 0;
    float m_limit = HUGE_VALF;
};

/// Borůvka's method: in each round, every part of the forest is joined to the nearest other.
class Joiner {
public:
    Joiner(const Fitting& fitting, const BoxTree& tree, std::span<const float> cores)
        : m_fitting(fitting), m_tree(tree), m_cores(cores), m_sets(tree.size()), m_parts(tree.size()),
          m_shortest(tree.size()), m_ways(tree.size()), m_nodes(tree.nodes().size()) {
        for (std::uint32_t place = 0; place < tree.size(); ++place) {
            m_ways[place] = {cores[place], none};
        }
    }

    std::vector<Edge> join() {
        for (int round = 0; m_edges.size() + 1 < m_tree.size(); ++round) {
            const std::uint32_t largest = noteParts();
            noteNodes();
            const Progress progress = m_fitting.progress.part(1 - std::pow(0.7, round), 1 - std::pow(0.7, round + 1));
            forEachRun(m_fitting, progress, [&](std::uint32_t first, std::uint32_t end) {
                for (std::uint32_t place = first; place < end; ++place) {
                    // The others will find the largest part, which would take longest to search from.
                    if (m_parts[place] != largest) {
                        findWayOut(place);
                    }
                }
            });
            takeShortestWays(largest);
        }
        std::sort(m_edges.begin(), m_edges.end());
        return std::move(m_edges);
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// From a point to the nearest in another part. While that is not known, no way is shorter.
    struct Way {
        float length;
        std::uint32_t to;
    };

    struct NodeFacts {
        float leastCore;
        /// That all its points belong to, if they do.
        std::uint32_t part;
    };

    /// Returns the largest.
    std::uint32_t noteParts() {
        std::vector<std::uint32_t> sizes(m_parts.size());
        for (std::uint32_t place = 0; place < m_parts.size(); ++place) {
            ++sizes[m_parts[place] = m_sets.rootOf(place)];
            m_shortest[place].store(HUGE_VALF, std::memory_order_relaxed);
        }
        for (std::uint32_t place = 0; place < m_parts.size(); ++place) {
            if (Way& way = m_ways[place]; way.to != none && m_parts[way.to] == m_parts[place]) {
                way.to = none;
            } else if (way.to != none) {
                noteWay(place);
            }
        }
        return static_cast<std::uint32_t>(std::ranges::max_element(sizes) - sizes.begin());
    }

    void noteNodes() {
        for (std::size_t index = m_nodes.size(); index-- > 0;) {
            if (const BoxTree::Node& node = m_tree.nodes()[index]; node.isLeaf()) {
                const std::span parts = std::span(m_parts).subspan(node.first, node.count);
                m_nodes[index] = {std::ranges::min(m_cores.subspan(node.first, node.count)),
                                  std::ranges::count(parts, parts[0]) == node.count ? parts[0] : none};
            } else {
                const NodeFacts left = m_nodes[index + 1];
                const NodeFacts right = m_nodes[node.right];
                m_nodes[index] = {std::min(left.leastCore, right.leastCore),
                                  left.part == right.part ? left.part : none};
            }
        }
    }

    void noteWay(std::uint32_t place) {
        std::atomic<float>& shortest = m_shortest[m_parts[place]];
        const float length = m_ways[place].length;
        float known = shortest.load(std::memory_order_relaxed);
        while (length < known && !shortest.compare_exchange_weak(known, length, std::memory_order_relaxed)) {
        }
    }

    /// What other threads have found only cuts off longer ways, never equal ones, so it does not change the result.
    void findWayOut(std::uint32_t place) {
        const std::uint32_t part = m_parts[place];
        const float longest = m_shortest[part].load(std::memory_order_relaxed);
        const Way earlier = m_ways[place];
        if (earlier.to != none || earlier.length > longest) {
            return;
        }
        Way best{std::nextafter(longest, HUGE_VALF), none};
        const auto enters = [&](std::uint32_t node, float distance) {
            return std::max({distance, earlier.length, m_nodes[node].leastCore}) < best.length &&
                   m_nodes[node].part != part;
        };
        const auto visit = [&](std::uint32_t first, const BoxTree::Distances& distances) {
            if (countBelow(distances, best.length) == 0) {
                return;
            }
            for (std::uint32_t other = first; other < std::min(first + BoxTree::leafSize, m_tree.size()); ++other) {
                const float length = std::max({distances[other - first], m_cores[other], m_cores[place]});
                if ((m_parts[other] != part ? length : HUGE_VALF) < best.length) {
                    best = {length, other};
                }
            }
        };
        m_tree.search(m_fitting.points[m_tree.rowAt(place)], enters, visit);
        m_ways[place] = best;
        if (best.to != none) {
            noteWay(place);
        }
    }

    void takeShortestWays(std::uint32_t largest) {
        for (std::uint32_t place = 0; place < m_parts.size(); ++place) {
            const Way way = m_ways[place];
            std::atomic<float>& shortest = m_shortest[m_parts[place]];
            if (m_parts[place] == largest || way.to == none || way.length != shortest.load(std::memory_order_relaxed)) {
                continue;
            }
            shortest.store(-1, std::memory_order_relaxed);
            if (const std::uint32_t own = m_sets.rootOf(place), other = m_sets.rootOf(way.to); own != other) {
                m_sets.attach(own, other);
                m_edges.push_back({way.length, place, way.to});
            }
        }
    }

    const Fitting& m_fitting;
    const BoxTree& m_tree;
    std::span<const float> m_cores;
    DisjointSets m_sets;
    std::vector<std::uint32_t> m_parts;
    /// For each part, the shortest way out that is known.
    std::vector<std::atomic<float>> m_shortest;
    std::vector<Way> m_ways;
    std::vector<NodeFacts> m_nodes;
    std::vector<Edge> m_edges;
};

} // namespace

std::vector<float> coreDistances(const Fitting& fitting, const BoxTree& tree, std::size_t neighbours) {
    std::vector<float> cores(tree.size());
    forEachRun(fitting, fitting.progress, [&](std::uint32_t first, std::uint32_t end) {
        Smallest smallest(std::min<std::size_t>(neighbours, tree.size()));
        const auto searchWithin = [&](std::uint32_t place, float limit) {
            smallest.restart(limit);
            tree.search(
                fitting.points[tree.rowAt(place)],
                [&](std::uint32_t, float distance) { return distance < smallest.limit(); },
                [&](std::uint32_t, const BoxTree::Distances& distances) { smallest.offer(distances); });
            return smallest.narrow();
        };
        for (std::uint32_t place = first; place < end; ++place) {
            // The point before is near, and its core distance is a good guess.
            if (place == first || !searchWithin(place, 1.7F * cores[place - 1])) {
                searchWithin(place, HUGE_VALF);
            }
            cores[place] = smallest.limit();
        }
    });
    return cores;
}

std::vector<Edge> spanningTree(const Fitting& fitting, const BoxTree& tree, std::span<const float> cores) {
    return Joiner(fitting, tree, cores).join();
}

} // namespace milliard::learn
