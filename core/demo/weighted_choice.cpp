#include "core/demo/weighted_choice.h"

#include <numeric>

namespace milliard::demo {

WeightedChoice::WeightedChoice(std::span<const double> weights) {
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
    std::vector<double> unplaced;
    std::vector<std::uint16_t> light;
    std::vector<std::uint16_t> heavy;
    for (const double weight : weights) {
        const auto index = static_cast<std::uint16_t>(m_slots.size());
        unplaced.push_back(weight / mean);
        (unplaced.back() < 1 ? light : heavy).push_back(index);
        m_slots.push_back({{index, index}, 0});
    }
    // Each light slot is topped up from a heavy one, which may become light itself.
    while (!light.empty() && !heavy.empty()) {
        const std::uint16_t taker = light.back();
        const std::uint16_t giver = heavy.back();
        light.pop_back();
        m_slots[taker] = {{taker, giver}, static_cast<std::uint32_t>(unplaced[taker] * 0x1p32)};
        unplaced[giver] = unplaced[giver] - 1 + unplaced[taker];
        if (unplaced[giver] < 1) {
            heavy.pop_back();
            light.push_back(giver);
        }
    }
}

} // namespace milliard::demo
