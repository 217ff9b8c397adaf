#pragma once

#include "core/learn/points.h"

#include <bit>
#include <vector>

namespace milliard::learn {

/// A number that sorts as the coordinate does, and is above 0.
inline std::uint32_t sortingKey(float coordinate) {
    const auto bits = std::bit_cast<std::uint32_t>(coordinate + 0.0F); // The sum turns −0 into 0.
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

/// Points on their way down one tree after another, and the votes that they have got.
class Ballot {
public:
    Ballot(Points points, std::size_t classes);

    std::span<const float> votesOf(std::size_t row) const { return {&m_votes[row * m_classes], m_classes}; }

private:
    friend class DecisionTree;

    struct Walker {
        std::uint32_t row = 0;
        std::uint32_t node = 0;
    };

    std::size_t m_pitch;
    std::size_t m_classes;
    /// For each point a 0, and then the keys of its coordinates.
    std::vector<std::uint32_t> m_keys;
    std::vector<float> m_votes;
    std::vector<Walker> m_walking;
    std::vector<Walker> m_arrived;
};

class DecisionTree {
public:
    static constexpr std::size_t mostNodes = std::size_t{1} << 25;

    struct ClassShare {
        Label label = 0;
        float share = 0;
    };

    /// Gives a node two children, and returns the first, which gets the points up to the threshold. The root is 0.
    std::uint32_t split(std::uint32_t node, std::size_t axis, float threshold);
    void makeLeaf(std::uint32_t node, std::span<const ClassShare> shares);
    void shrinkToFit();

    std::size_t bytes() const;

    /// Adds the shares of each point's leaf to its votes.
    void vote(Ballot& ballot) const;

private:
    /// A leaf is its own first child, and looks at a point's leading 0, so a step from it goes nowhere.
    struct Fork {
        /// A key. In a leaf: the only class, or `isMixed` and the place of the first of its shares.
        std::uint32_t threshold = 0;
        /// The first child, above the place of the point's key.
        std::uint32_t link = 0;
    };

    static constexpr int placeBits = 7;
    static constexpr std::uint32_t placeMask = (1U << placeBits) - 1;
    static constexpr std::uint32_t isMixed = 1U << 31;

    std::vector<Fork> m_nodes{1};
    /// Those of each leaf end in one of nothing.
    std::vector<ClassShare> m_shares;
};

} // namespace milliard::learn
