#include "core/learn/forest/decision_tree.h"

#include "core/learn/limits.h"

#include <algorithm>

namespace milliard::learn {

Ballot::Ballot(Points points, std::size_t classes)
    : m_pitch(points.dimensions + 1), m_classes(classes), m_keys(points.size() * m_pitch),
      m_votes(points.size() * classes), m_walking(points.size()), m_arrived(points.size()) {
    for (std::size_t row = 0; row < m_walking.size(); ++row) {
        std::transform(points[row], points[row + 1], &m_keys[row * m_pitch + 1], sortingKey);
    }
}

std::uint32_t DecisionTree::split(std::uint32_t node, std::size_t axis, float threshold) {
    static_assert(limits::features <= placeMask && mostNodes << placeBits == std::size_t{1} << 32);
    const auto child = static_cast<std::uint32_t>(m_nodes.size());
    m_nodes[node] = {sortingKey(threshold), child << placeBits | static_cast<std::uint32_t>(axis + 1)};
    m_nodes.resize(m_nodes.size() + 2);
    return child;
}

void DecisionTree::makeLeaf(std::uint32_t node, std::span<const ClassShare> shares) {
    m_nodes[node] = {static_cast<std::uint32_t>(shares[0].label), node << placeBits};
    if (shares.size() > 1) {
        m_nodes[node].threshold = isMixed | static_cast<std::uint32_t>(m_shares.size());
        m_shares.insert(m_shares.end(), shares.begin(), shares.end());
        m_shares.emplace_back();
    }
}

void DecisionTree::shrinkToFit() {
    m_nodes.shrink_to_fit();
    m_shares.shrink_to_fit();
}

std::size_t DecisionTree::bytes() const {
    return m_nodes.size() * sizeof(Fork) + m_shares.size() * sizeof(ClassShare);
}

void DecisionTree::vote(Ballot& ballot) const {
    const Fork* nodes = m_nodes.data();
    const std::uint32_t* keys = ballot.m_keys.data();
    const std::size_t pitch = ballot.m_pitch;
    Ballot::Walker* walking = ballot.m_walking.data();
    Ballot::Walker* arrived = ballot.m_arrived.data();
    std::size_t count = ballot.m_walking.size();
    for (std::uint32_t row = 0; row < count; ++row) {
        walking[row] = {row, 0};
    }
    // The points take their steps in turn, without a branch, so that the processor has many under way. Sorting out the
    // arrivals is a loop of its own, or those steps would wait for its addresses. Vector gathers are no faster.
    while (count > 0) {
        for (int step = 0; step < 4; ++step) {
            for (auto& [row, node] : std::span(walking, count)) {
                const Fork& fork = nodes[node];
                node = (fork.link >> placeBits) + (keys[row * pitch + (fork.link & placeMask)] > fork.threshold);
                __builtin_prefetch(nodes + node);
            }
        }
        std::size_t left = 0;
        for (std::size_t index = 0; index < count; ++index) {
            const Ballot::Walker& walker = walking[index];
            const bool goesOn = (nodes[walker.node].link & placeMask) != 0;
            walking[left] = arrived[index - left] = walker;
            left += goesOn;
        }
        arrived += count - left;
        count = left;
    }

    for (const auto [row, leaf] : ballot.m_arrived) {
        float* votes = &ballot.m_votes[row * ballot.m_classes];
        const std::uint32_t outcome = nodes[leaf].threshold;
        if (outcome < isMixed) {
            votes[outcome] += 1;
            continue;
        }
        for (const ClassShare* each = &m_shares[outcome - isMixed]; each->share > 0; ++each) {
            votes[each->label] += each->share;
        }
    }
}

} // namespace milliard::learn
