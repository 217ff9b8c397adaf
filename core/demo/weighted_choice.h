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
    /// Of fewer than 65,536 weights, at least one is positive. An index of weight 0 is never drawn.
    explicit WeightedChoice(std::span<const double> weights);

    std::uint32_t draw(Random& random) const {
        // The high half of the product picks a slot, and the low half is as good as another draw.
        const std::uint64_t scaled = (random.bits() >> 32) * m_slots.size();
        const Slot& slot = m_slots[scaled >> 32];
        return slot.indices[static_cast<std::uint32_t>(scaled) < slot.threshold ? 0 : 1];
    }

private:
    struct Slot {
        std::array<std::uint16_t, 2> indices;
        /// The chance of the first index, in units of 2^-32.
        std::uint32_t threshold;
    };

    std::vector<Slot> m_slots;
};

} // namespace milliard::demo
