// HDBSCAN*, after Campello, Moulavi and Sander (2013). A level is the inverse of a distance, so it rises with density.

#include "core/learn/hdbscan/spanning_tree.h"

#include <cmath>

namespace milliard::learn {
namespace {

/// Points that coincide get a high level, but one that can be summed.
double levelOf(float squaredDistance) {
    return 1 / std::max<double>(std::sqrt(static_cast<double>(squaredDistance)), 1e-25);
}

/// As the level rises, a cluster sheds points until it splits into two that are large enough, or is gone.
struct Candidate {
    std::size_t parent = 0;
    double birth = 0;
    double death = 0;
    /// The sum over its points of how long they stay.
    double stability = 0;
};

/// Where and when a point was shed.
struct Parting {
    std::size_t candidate = 0;
    double level = 0;
};

struct Hierarchy {
    /// The first is everything, and each comes after its parent.
    std::vector<Candidate> candidates{{}};
    std::vector<Parting> points;
};

/// The points are the first nodes, and each edge joins two nodes into a further one.
struct Dendrogram {
    explicit Dendrogram(std::span<const Edge> edges) : sizes(edges.size() + 1, 1) {
        DisjointSets sets(2 * edges.size() + 1);
        for (const Edge& edge : edges) {
            const auto [a, b] = children.emplace_back(std::array{sets.rootOf(edge.from), sets.rootOf(edge.to)});
            sets.attach(a, static_cast<std::uint32_t>(sizes.size()));
            sets.attach(b, static_cast<std::uint32_t>(sizes.size()));
            sizes.push_back(sizes[a] + sizes[b]);
        }
    }

    std::vector<std::uint32_t> sizes;
    std::vector<std::array<std::uint32_t, 2>> children;
};

Hierarchy condense(std::span<const Edge> edges, std::int64_t leastSize) {
    const Dendrogram tree(edges);
    const std::size_t points = edges.size() + 1;
    Hierarchy hierarchy;
    // A node that is still part of its candidate has the level 0.
    std::vector<Parting> nodes(tree.sizes.size());
    for (std::size_t edge = edges.size(); edge-- > 0;) {
        const Parting own = nodes[points + edge];
        const double level = levelOf(edges[edge].length);
        const auto isLarge = [&](std::uint32_t node) {
            return tree.sizes[node] >= leastSize && edges[edge].length > 0;
        };
        const bool splits = std::ranges::all_of(tree.children[edge], isLarge);
        for (const std::uint32_t child : tree.children[edge]) {
            nodes[child] = own;
            if (own.level > 0 || (isLarge(child) && !splits)) {
                continue;
            }
            Candidate& left = hierarchy.candidates[own.candidate];
            left.stability += (level - left.birth) * tree.sizes[child];
            left.death = level;
            if (splits) {
                nodes[child].candidate = hierarchy.candidates.size();
                hierarchy.candidates.push_back({own.candidate, level});
            } else {
                nodes[child].level = level;
            }
        }
    }
    nodes.resize(points);
    hierarchy.points = std::move(nodes);
    return hierarchy;
}

/// For each candidate, the chosen one that it is or lies in; 0 if there is none.
std::vector<std::size_t> choose(std::span<const Candidate> candidates, bool takesLeaves) {
    std::vector<double> below(candidates.size());
    std::vector<bool> hasChildren(candidates.size());
    std::vector<std::size_t> chosen(candidates.size());
    for (std::size_t index = candidates.size(); --index > 0;) {
        const Candidate& candidate = candidates[index];
        const bool isBetter = !hasChildren[index] || (!takesLeaves && candidate.stability >= below[index]);
        chosen[index] = isBetter ? index : 0;
        below[candidate.parent] += std::max(candidate.stability, below[index]);
        hasChildren[candidate.parent] = true;
    }
    for (std::size_t index = 1; index < candidates.size(); ++index) {
        if (const std::size_t above = chosen[candidates[index].parent]; above != 0) {
            chosen[index] = above;
        }
    }
    return chosen;
}

/// A new point goes with the nearest that was fitted, if it is near enough to have been joined to its cluster.
class NearestMember : public Model {
public:
    NearestMember(BoxTree tree, const Hierarchy& hierarchy, bool takesLeaves) : m_tree(std::move(tree)) {
        const std::vector<std::size_t> chosen = choose(hierarchy.candidates, takesLeaves);
        std::vector<Label> labels(chosen.size(), noise);
        for (std::size_t index = 1; index < chosen.size(); ++index) {
            if (const Candidate& cluster = hierarchy.candidates[index]; chosen[index] == index) {
                labels[index] = static_cast<Label>(m_clusters.size());
                m_clusters.push_back(cluster);
                m_reach = std::max(m_reach, static_cast<float>(1 / (cluster.birth * cluster.birth)));
            }
        }
        for (const Parting& point : hierarchy.points) {
            m_members.push_back({labels[chosen[point.candidate]], point.level});
        }
    }

    void label(Points points, std::span<Label> labels, std::span<float> probabilities) const override {
        for (std::size_t row = 0; row < points.size(); ++row) {
            float least = m_reach;
            Member nearest;
            const auto visit = [&](std::uint32_t first, const BoxTree::Distances& distances) {
                const float before = least;
                std::size_t lane = 0;
                for (std::size_t each = 0; each < distances.size(); ++each) {
                    lane = distances[each] < least ? each : lane;
                    least = std::min(least, distances[each]);
                }
                nearest = least < before ? m_members[first + lane] : nearest;
            };
            m_tree.search(points[row], [&](std::uint32_t, float distance) { return distance < least; }, visit);
            if (nearest.label != noise && levelOf(least) < m_clusters[nearest.label].birth) {
                nearest = {};
            }
            labels[row] = nearest.label;
            probabilities[row] = probabilityOf({nearest.label, std::min(nearest.level, levelOf(least))});
        }
    }

    Partition fitted() const {
        Partition partition{std::vector<Label>(m_members.size()), std::vector<float>(m_members.size())};
        for (std::uint32_t place = 0; place < m_members.size(); ++place) {
            partition.labels[m_tree.rowAt(place)] = m_members[place].label;
            partition.probabilities[m_tree.rowAt(place)] = probabilityOf(m_members[place]);
        }
        return partition;
    }

private:
    struct Member {
        Label label = noise;
        double level = 0;
    };

    float probabilityOf(Member member) const {
        return member.label == noise ? 0
                                     : static_cast<float>(std::min(member.level / m_clusters[member.label].death, 1.0));
    }

    BoxTree m_tree;
    std::vector<Candidate> m_clusters;
    std::vector<Member> m_members;
    /// No cluster was ever joined over more than this squared distance.
    float m_reach = 0;
};

} // namespace

Partition fitHdbscan(const Fitting& fitting, const HdbscanSettings& settings) {
    const auto step = [&](const Progress& progress) {
        return Fitting{fitting.points, fitting.seed, fitting.executor, progress};
    };
    BoxTree tree(fitting);
    const std::vector<float> cores = coreDistances(step(fitting.progress.part(0.05, 0.5)), tree, settings.neighbours);
    const Hierarchy hierarchy = condense(spanningTree(step(fitting.progress.part(0.5, 1)), tree, cores),
                                         std::max<std::int64_t>(settings.leastSize, 2));
    auto model = std::make_unique<NearestMember>(std::move(tree), hierarchy, settings.takesLeaves);
    Partition partition = model->fitted();
    partition.model = std::move(model);
    return partition;
}

} // namespace milliard::learn
