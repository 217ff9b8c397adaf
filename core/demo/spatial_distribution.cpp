#include "core/demo/spatial_distribution.h"

#include "core/demo/sky_cells.h"

namespace milliard::demo {

std::vector<double> SpatialDistribution::cellShares() const {
    constexpr int draws = 20'000;
    std::vector<double> shares(sky_cells::count);
    Random random(0, 0);
    for (int draw = 0; draw < draws; ++draw) {
        shares[sky_cells::containing(skyPosition(drawFromSun(random)))] += 1.0 / draws;
    }
    // place() would search for very long in a cell that was only hit by luck.
    for (double& share : shares) {
        share = share < 2.5 / draws ? 0 : share;
    }
    return shares;
}

void SpatialDistribution::place(Stars stars, CellChoice cell) const {
    for (Star* star : stars) {
        Vector3 fromSun;
        SkyPosition galactic;
        do {
            fromSun = drawFromSun(star->random);
            galactic = skyPosition(fromSun);
        } while (cell && sky_cells::containing(galactic) != *cell);
        star->l = galactic.longitude;
        star->b = galactic.latitude;
        star->distance = length(fromSun);
        star->dustDepth = smoothDustDepth(galactic) * m_dust.contrast(galactic.longitude, fromSun.z / star->distance);
    }
}

} // namespace milliard::demo
