#include "core/demo/weighted_choice.h"

#include <numeric>

namespace milliard::demo {

WeightedChoice::WeightedChoice(std::span<const double> weights) {
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
    std::vector<double> unplaced;
    std::vector<std::uint32_t> light;
    std::vector<std::uint32_t> heavy;
    for (std::uint32_t index = 0; index < weights.size(); ++index) {
        unplaced.push_back(weights[index] / mean);
        (unplaced.back() < 1 ? light : heavy).push_back(index);
        m_slots.push_back({{index, index}, 0});
    }
    // Each light slot is topped up from a heavy one, which may become light itself.
    while (!light.empty() && !heavy.empty()) {
        const std::uint32_t taker = light.back();
        const std::uint32_t giver = heavy.back();
        light.pop_back();
        m_slots[taker] = {{taker, giver}, 1 - unplaced[taker]};
        unplaced[giver] -= 1 - unplaced[taker];
        if (unplaced[giver] < 1) {
            heavy.pop_back();
            light.push_back(giver);
        }
    }
}

} // namespace milliard::demo
