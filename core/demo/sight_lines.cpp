#include "core/demo/sight_lines.h"

#include "core/demo/dynamics.h"
#include "core/demo/sky_cells.h"

#include <algorithm>
#include <numeric>

namespace milliard::demo {
namespace {

constexpr std::uint32_t patchesPerSide = 8;
constexpr std::uint32_t patchesPerCell = patchesPerSide * patchesPerSide;
/// Lines are numbered from south to north in columns of one longitude. The column at 0° is repeated at 360°.
constexpr std::uint32_t columns = sky_cells::sectors * patchesPerSide + 1;
constexpr std::uint32_t rows = sky_cells::bands * patchesPerSide + 1;
constexpr std::uint32_t lines = columns * rows;
constexpr double degreesPerColumn = 360.0 / (columns - 1);

constexpr std::size_t quantiles = 64;
constexpr std::size_t steps = 96;

std::uint32_t patchIn(std::size_t cell, std::size_t index) {
    const std::size_t column = cell / sky_cells::bands * patchesPerSide + index / patchesPerSide;
    const std::size_t row = cell % sky_cells::bands * patchesPerSide + index % patchesPerSide;
    return static_cast<std::uint32_t>(column * rows + row);
}

/// The place among the quantiles of a probability below 1. They crowd towards both ends, which resolves the tails.
double rankOf(double probability) {
    return (std::sqrt(probability) + 1 - std::sqrt(1 - probability)) / 2 * (quantiles - 1);
}

/// The inverse of rankOf.
double probabilityAt(std::size_t rank) {
    const double offset = 2 * static_cast<double>(rank) / (quantiles - 1) - 1;
    return (1 + offset * std::sqrt(2 - square(offset))) / 2;
}

/// From 0.15 to 40 kpc, in steps that grow with the distance.
double distanceAtStep(double step) {
    return 0.15 + 39.85 * (0.15 + 0.85 * square(step / steps)) * step / steps;
}

/// Gives the stars per steradian in a direction, and fills in the quantiles of their distances.
float integrate(SightLines::Density density, const Vector3& direction, std::span<std::uint16_t> distances) {
    std::array<double, steps + 1> nearer{};
    for (std::size_t step = 0; step < steps; ++step) {
        const double from = distanceAtStep(static_cast<double>(step));
        const double to = distanceAtStep(static_cast<double>(step + 1));
        const double middle = (from + to) / 2;
        nearer[step + 1] = nearer[step] + density(sunPosition + middle * direction) * square(middle) * (to - from);
    }
    std::size_t step = 0;
    for (std::size_t index = 0; index < quantiles; ++index) {
        // The extremes are left out, since they lie at the ends of the line whatever the density.
        const double stars = nearer.back() * blend(2e-5, 1 - 2e-4, probabilityAt(index));
        while (nearer[step + 1] < stars) {
            ++step;
        }
        const double fraction = (stars - nearer[step]) / (nearer[step + 1] - nearer[step]);
        distances[index] = static_cast<std::uint16_t>(1'000 * distanceAtStep(static_cast<double>(step) + fraction));
    }
    return static_cast<float>(nearer.back());
}

} // namespace

SightLines::SightLines(Density density, const Dust& dust, const Executor& executor)
    : m_dust(dust), m_lines(lines), m_distances(lines * quantiles) {
    for (std::uint32_t row = 0; row < rows; ++row) {
        m_rowSines.push_back(sky_cells::sineOfLatitude(1.0 * row / patchesPerSide));
    }
    executor.forEach(columns, [&](std::size_t column, std::size_t /*worker*/) {
        for (std::size_t row = 0; row < rows; ++row) {
            const SkyPosition sky{static_cast<double>(column) * degreesPerColumn, std::asin(m_rowSines[row]) / degree};
            const std::size_t line = column * rows + row;
            m_lines[line].brightness = integrate(density, unitVector(sky), {&m_distances[line * quantiles], quantiles});
            m_lines[line].smoothDustDepth = static_cast<float>(Dust::smoothDepth(sky));
        }
    });
    weighPatches();
}

void SightLines::weighPatches() {
    std::vector<double> weights(lines);
    for (std::size_t cell = 0; cell < sky_cells::count; ++cell) {
        std::vector<double> weightsInCell;
        for (std::size_t index = 0; index < patchesPerCell; ++index) {
            const std::uint32_t patch = patchIn(cell, index);
            const std::array corners{m_lines[patch], m_lines[patch + 1], m_lines[patch + rows],
                                     m_lines[patch + rows + 1]};
            const double brightest = std::ranges::max(corners, {}, &Line::brightness).brightness;
            const double clearest = std::ranges::min(corners, {}, &Line::smoothDustDepth).smoothDustDepth;
            m_lines[patch].ceiling = static_cast<float>(brightest * Dust::transmission(Dust::leastContrast * clearest));
            weights[patch] = m_lines[patch].ceiling * area(patch);
            weightsInCell.push_back(weights[patch]);
        }
        m_patchInCell.emplace_back(weightsInCell);
    }
    m_anyPatch = WeightedChoice(weights);
}

std::vector<double> SightLines::cellShares() const {
    constexpr std::array fractions{0.1, 0.3, 0.5, 0.7, 0.9};
    std::vector<double> shares(sky_cells::count);
    for (std::size_t cell = 0; cell < sky_cells::count; ++cell) {
        for (std::size_t index = 0; index < patchesPerCell; ++index) {
            for (const double across : fractions) {
                for (const double up : fractions) {
                    const Spot spot{patchIn(cell, index), across, up};
                    shares[cell] += area(spot.patch) * seenBrightness(spot, dustDepth(spot));
                }
            }
        }
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::ranges::transform(shares, shares.begin(), [total](double share) { return share / total; });
    return shares;
}

void SightLines::place(Stars stars, CellChoice cell) const {
    std::vector<Proposal> proposals;
    proposals.reserve(stars.size());
    for (Star* star : stars) {
        proposals.push_back({star});
    }
    settle(proposals, cell);
    drawDistances(proposals);
    for (const auto& [star, spot] : proposals) {
        star->l = longitude(spot);
        star->b = std::asin(sineOfLatitude(spot)) * (1 / degree);
    }
}

/// Rejection sampling in rounds, each of which moves the stars that must try again to the front.
void SightLines::settle(std::span<Proposal> pending, CellChoice cell) const {
    while (!pending.empty()) {
        for (auto& [star, spot] : pending) {
            Random& random = star->random;
            const std::uint32_t patch =
                cell ? patchIn(*cell, m_patchInCell[*cell].draw(random)) : m_anyPatch.draw(random);
            const auto [across, up] = random.uniforms<2>();
            spot = {patch, across, up};
        }
        for (const auto& [star, spot] : pending) {
            star->dustDepth = dustDepth(spot);
        }
        std::size_t rejected = 0;
        for (Proposal& proposal : pending) {
            const double needed = proposal.star->random.uniform() * m_lines[proposal.spot.patch].ceiling;
            const bool kept = seenBrightness(proposal.spot, proposal.star->dustDepth) > needed;
            std::swap(proposal, pending[rejected]);
            rejected += kept ? 0 : 1;
        }
        pending = pending.first(rejected);
    }
}

void SightLines::drawDistances(std::span<const Proposal> settled) const {
    struct Lookup {
        const std::uint16_t* pair;
        double fraction;
    };
    std::vector<Lookup> lookups;
    lookups.reserve(settled.size());
    for (const auto& [star, spot] : settled) {
        const auto [right, up] = star->random.uniforms<2>();
        // Taking a corner by its nearness mixes the four distributions.
        const std::size_t line =
            spot.patch + rows * static_cast<int>(right + spot.across) + static_cast<int>(up + spot.up);
        const double rank = rankOf(star->random.uniform());
        const auto below = static_cast<int>(rank);
        lookups.push_back({&m_distances[line * quantiles + below], rank - below});
        __builtin_prefetch(lookups.back().pair, 0, 0);
    }
    for (std::size_t index = 0; index < settled.size(); ++index) {
        const auto [pair, fraction] = lookups[index];
        settled[index].star->distance = 0.001 * blend(pair[0], pair[1], fraction);
    }
}

inline double SightLines::longitude(const Spot& spot) {
    const std::uint32_t column = spot.patch / rows;
    return (column + spot.across) * degreesPerColumn;
}

inline double SightLines::sineOfLatitude(const Spot& spot) const {
    return blend(m_rowSines[spot.patch % rows], m_rowSines[spot.patch % rows + 1], spot.up);
}

inline double SightLines::interpolate(float Line::* quantity, const Spot& spot) const {
    const Line* left = &m_lines[spot.patch];
    const Line* right = left + rows;
    return blend(blend(left[0].*quantity, left[1].*quantity, spot.up),
                 blend(right[0].*quantity, right[1].*quantity, spot.up), spot.across);
}

inline double SightLines::dustDepth(const Spot& spot) const {
    return interpolate(&Line::smoothDustDepth, spot) * m_dust.contrast(longitude(spot), sineOfLatitude(spot));
}

inline double SightLines::seenBrightness(const Spot& spot, double dustDepth) const {
    return interpolate(&Line::brightness, spot) * Dust::transmission(dustDepth);
}

double SightLines::area(std::uint32_t patch) const {
    return m_rowSines[patch % rows + 1] - m_rowSines[patch % rows];
}

} // namespace milliard::demo
