#include "core/learn/centres/seeding.h"

#include "core/learn/tiles/tile_kernels.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace milliard::learn {
namespace {

/// An index, each as likely as its step in the running totals, of which the last is above 0.
std::size_t drawStep(std::span<const double> totals, Draws& draws) {
    return std::ranges::lower_bound(totals, (1 - draws.share()) * totals.back()) - totals.begin();
}

/// Knows what each point costs: its weight, times the square of its distance from the nearest centre so far.
class SeedingCosts {
public:
    /// Before the first centre all points are equally far, and farther than they can be from any.
    explicit SeedingCosts(const TiledPoints& points)
        : m_points(points), m_squares(points.tiles()), m_totals(points.tiles()) {
        double total = 0;
        for (std::size_t number = 0; number < m_squares.size(); ++number) {
            m_squares[number].fill(std::numeric_limits<float>::max());
            m_totals[number] = total += static_cast<double>(points.tile(number).size);
        }
    }

    bool areNone() const { return m_totals.back() == 0; }

    void addCentre(const float* centre) {
        double total = 0;
        for (std::size_t number = 0; number < m_squares.size(); ++number) {
            m_totals[number] = total += approach(m_points.tile(number), centre, m_squares[number]);
        }
    }

    /// Which of the candidates would leave the least cost.
    std::size_t bestOf(Points candidates) const {
        std::vector<double> totals(candidates.size());
        for (std::size_t number = 0; number < m_squares.size(); ++number) {
            const PointTile tile = m_points.tile(number);
            for (std::size_t candidate = 0; candidate < totals.size(); ++candidate) {
                Strip<float> squares = m_squares[number];
                totals[candidate] += approach(tile, candidates[candidate], squares);
            }
        }
        return std::ranges::min_element(totals) - totals.begin();
    }

    /// Appends a point, each as likely as its cost.
    void drawInto(std::vector<float>& candidates, Draws& draws) const {
        const std::size_t number = drawStep(m_totals, draws);
        const PointTile tile = m_points.tile(number);
        Strip<double> totals;
        double total = 0;
        for (std::size_t row = 0; row < tileRows; ++row) {
            totals[row] = total += static_cast<double>(tile.weights[row]) * m_squares[number][row];
        }
        const std::size_t row = drawStep(totals, draws);
        for (const Strip<float>& strip : tile.coordinates) {
            candidates.push_back(strip[row]);
        }
    }

private:
    const TiledPoints& m_points;
    std::vector<Strip<float>> m_squares;
    /// Running, over the tiles.
    std::vector<double> m_totals;
};

} // namespace

void seedCentres(std::vector<float>& centres, std::size_t wanted, const TiledPoints& points, Draws& draws,
                 const Progress& progress) {
    const std::size_t dimensions = points.dimensions();
    SeedingCosts costs(points);
    if (centres.empty()) {
        costs.drawInto(centres, draws);
    }
    for (std::size_t first = 0; first < centres.size(); first += dimensions) {
        progress.throwIfCancelled();
        costs.addCentre(&centres[first]);
    }
    const auto trials = 2 + static_cast<std::size_t>(std::log(wanted));
    while (centres.size() < wanted * dimensions && !costs.areNone()) {
        progress.throwIfCancelled();
        std::vector<float> drawn;
        for (std::size_t trial = 0; trial < trials; ++trial) {
            costs.drawInto(drawn, draws);
        }
        const Points candidates{drawn, dimensions};
        const float* best = candidates[costs.bestOf(candidates)];
        centres.insert(centres.end(), best, best + dimensions);
        costs.addCentre(best);
    }
}

} // namespace milliard::learn
