#pragma once

#include "core/demo/random.h"

#include <array>
#include <span>
#include <vector>

namespace milliard::demo {

/// Draws an index in proportion to its weight, in constant time, by Walker's alias method.
class WeightedChoice {
public:
    WeightedChoice() = default;
    /// At least one weight is positive. An index of weight 0 is never drawn.
    explicit WeightedChoice(std::span<const double> weights);

    std::size_t draw(Random& random) const {
        const Slot& slot = m_slots[random.below(m_slots.size())];
        return slot.indices[random.chance(slot.chanceOfSecond) ? 1 : 0];
    }

private:
    struct Slot {
        std::array<std::uint32_t, 2> indices;
        double chanceOfSecond;
    };

    std::vector<Slot> m_slots;
};

} // namespace milliard::demo
