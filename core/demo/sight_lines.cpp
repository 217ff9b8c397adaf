#include "core/demo/sight_lines.h"

#include "core/demo/dynamics.h"
#include "core/demo/sky_cells.h"

#include <algorithm>
#include <numeric>

namespace milliard::demo {
namespace {

constexpr std::size_t patchesPerSide = 8;
constexpr std::size_t patchesPerCell = patchesPerSide * patchesPerSide;
constexpr std::size_t columns = sky_cells::sectors * patchesPerSide;
constexpr std::size_t rows = sky_cells::bands * patchesPerSide;
constexpr std::size_t lines = columns * (rows + 1);

/// Quantiles are evenly spaced in the logit of the probability, which resolves both tails.
constexpr std::size_t quantiles = 48;
constexpr double widestLogit = 8;

constexpr std::size_t steps = 80;

std::size_t lineAt(std::size_t column, std::size_t row) {
    return column % columns * (rows + 1) + row;
}

/// From 0.1 to 50 kpc, in steps that grow with the distance.
double distanceAtStep(double step) {
    return 0.1 + 49.9 * (0.1 + 0.9 * square(step / steps)) * step / steps;
}

/// Gives the stars per steradian in a direction, and fills in the quantiles of their distances.
double integrate(SightLines::Density density, const Vector3& direction, std::span<float> distances) {
    std::array<double, steps + 1> nearer{};
    for (std::size_t step = 0; step < steps; ++step) {
        const double from = distanceAtStep(static_cast<double>(step));
        const double to = distanceAtStep(static_cast<double>(step + 1));
        const double middle = (from + to) / 2;
        nearer[step + 1] = nearer[step] + density(sunPosition + middle * direction) * square(middle) * (to - from);
    }
    std::size_t step = 0;
    for (std::size_t index = 0; index < quantiles; ++index) {
        const double logit = blend(-widestLogit, widestLogit, static_cast<double>(index) / (quantiles - 1));
        const double stars = nearer.back() / (1 + std::exp(-logit));
        while (nearer[step + 1] < stars) {
            ++step;
        }
        const double fraction = (stars - nearer[step]) / (nearer[step + 1] - nearer[step]);
        distances[index] = static_cast<float>(distanceAtStep(static_cast<double>(step) + fraction));
    }
    return nearer.back();
}

} // namespace

SightLines::SightLines(Density density, const Dust& dust, const Executor& executor)
    : m_dust(dust), m_distances(lines * quantiles) {
    for (std::size_t row = 0; row <= rows; ++row) {
        m_rowSines.push_back(sky_cells::sineOfLatitude(static_cast<double>(row) / patchesPerSide));
    }

    std::vector<double> brightness(lines);
    executor.forEach(columns, [&](std::size_t column, std::size_t /*worker*/) {
        for (std::size_t row = 0; row <= rows; ++row) {
            const SkyPosition sky{360.0 * static_cast<double>(column) / columns, std::asin(m_rowSines[row]) / degree};
            const std::size_t line = lineAt(column, row);
            brightness[line] = integrate(density, unitVector(sky), {&m_distances[line * quantiles], quantiles});
        }
    });

    for (std::uint32_t cell = 0; cell < sky_cells::count; ++cell) {
        for (std::uint32_t index = 0; index < patchesPerCell; ++index) {
            const std::uint32_t column = cell / sky_cells::bands * patchesPerSide + index / patchesPerSide;
            const std::uint32_t row = cell % sky_cells::bands * patchesPerSide + index % patchesPerSide;
            const std::array corners{brightness[lineAt(column, row)], brightness[lineAt(column + 1, row)],
                                     brightness[lineAt(column, row + 1)], brightness[lineAt(column + 1, row + 1)]};
            const double peak = std::ranges::max(corners);
            Patch& patch = m_patches.emplace_back(Patch{column, row});
            std::ranges::transform(corners, patch.logBrightness.begin(),
                                   [peak](double corner) { return static_cast<float>(std::log(corner / peak)); });
            m_patchWeights.push_back(peak * (m_rowSines[row + 1] - m_rowSines[row]));
        }
        m_patchInCell.emplace_back(std::span(m_patchWeights).last(patchesPerCell));
    }
    m_anyPatch = WeightedChoice(m_patchWeights);
}

std::vector<double> SightLines::cellShares() const {
    constexpr std::array fractions{0.1, 0.3, 0.5, 0.7, 0.9};
    std::vector<double> shares(sky_cells::count);
    for (std::size_t index = 0; index < m_patches.size(); ++index) {
        for (const double across : fractions) {
            for (const double up : fractions) {
                const Spot spot{m_patches[index], across, up};
                const double dustDepth = m_dust.depth(longitude(spot), sineOfLatitude(spot));
                shares[index / patchesPerCell] += m_patchWeights[index] * acceptance(spot, dustDepth);
            }
        }
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::ranges::transform(shares, shares.begin(), [total](double share) { return share / total; });
    return shares;
}

Place SightLines::place(CellChoice cell, Random& random) const {
    for (;;) {
        const std::size_t index =
            cell ? *cell * patchesPerCell + m_patchInCell[*cell].draw(random) : m_anyPatch.draw(random);
        const Spot spot{m_patches[index], random.uniform(), random.uniform()};
        const double l = longitude(spot);
        const double sineOfB = sineOfLatitude(spot);
        const double dustDepth = m_dust.depth(l, sineOfB);
        if (random.chance(acceptance(spot, dustDepth))) {
            return {{l, std::asin(sineOfB) / degree}, drawDistance(spot, random), dustDepth};
        }
    }
}

double SightLines::longitude(const Spot& spot) {
    return (spot.patch.column + spot.across) * (360.0 / columns);
}

double SightLines::sineOfLatitude(const Spot& spot) const {
    return blend(m_rowSines[spot.patch.row], m_rowSines[spot.patch.row + 1], spot.up);
}

double SightLines::acceptance(const Spot& spot, double dustDepth) {
    const auto [lowerLeft, lowerRight, upperLeft, upperRight] = spot.patch.logBrightness;
    const double logBrightness =
        blend(blend(lowerLeft, lowerRight, spot.across), blend(upperLeft, upperRight, spot.across), spot.up);
    return std::exp(logBrightness) * Dust::transmission(dustDepth);
}

double SightLines::drawDistance(const Spot& spot, Random& random) const {
    constexpr double tail = 3.4e-4; // Just inside the outermost quantiles.
    const double probability = blend(tail, 1 - tail, random.uniform());
    const double rank = (std::log(probability / (1 - probability)) / widestLogit + 1) / 2 * (quantiles - 1);
    const auto below = static_cast<int>(rank);
    const auto along = [&](std::size_t right, std::size_t up) {
        const float* pair = &m_distances[lineAt(spot.patch.column + right, spot.patch.row + up) * quantiles + below];
        return blend(pair[0], pair[1], rank - below);
    };
    return blend(blend(along(0, 0), along(1, 0), spot.across), blend(along(0, 1), along(1, 1), spot.across), spot.up);
}

} // namespace milliard::demo
