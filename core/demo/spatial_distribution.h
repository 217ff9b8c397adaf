#pragma once

#include "core/demo/dust.h"
#include "core/demo/population.h"

namespace milliard::demo {

/// Stars that are drawn in space, where others are drawn on the sky first.
class SpatialDistribution : public Distribution {
public:
    explicit SpatialDistribution(const Dust& dust) : m_dust(dust) {}

    std::vector<double> cellShares() const override;
    void place(Stars stars, CellChoice cell) const override;

private:
    virtual Vector3 drawFromSun(Random& random) const = 0;
    virtual double smoothDustDepth(SkyPosition galactic) const { return Dust::smoothDepth(galactic); }

    const Dust& m_dust;
};

} // namespace milliard::demo
