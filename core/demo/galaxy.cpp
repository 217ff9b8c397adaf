#include "core/demo/galaxy.h"

#include "core/demo/clusters.h"
#include "core/demo/field.h"
#include "core/demo/observation.h"
#include "core/demo/satellites.h"
#include "core/demo/sky_cells.h"
#include "core/demo/tidal_tails.h"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace milliard::demo {
namespace {

/// Unique through the row number. Like Gaia's, it is too large to survive a trip through a double.
std::int64_t sourceId(std::int64_t row, Random& random) {
    constexpr int randomBits = 20;
    return (std::int64_t{1} << 61) + (row << randomBits) + static_cast<std::int64_t>(random.below(1U << randomBits));
}

} // namespace

Galaxy::Galaxy(const DemoOptions& options, const Executor& executor)
    : m_seed(options.seed), m_populations(fieldPopulations(m_dust, executor)) {
    std::ranges::move(satellitePopulations(m_dust), std::back_inserter(m_populations));
    std::ranges::move(clusterPopulations(m_dust), std::back_inserter(m_populations));
    m_populations.push_back(tidalTails(m_dust));
    if (options.order == DemoOrder::Sky) {
        planCellByCell(options.rows, executor);
    } else {
        planShuffled(options.rows);
    }
}

void Galaxy::planShuffled(std::int64_t rows) {
    std::vector<double> shares;
    std::ranges::transform(m_populations, std::back_inserter(shares), &Population::share);
    m_runs.push_back({rows, std::nullopt, WeightedChoice(shares)});
}

void Galaxy::planCellByCell(std::int64_t rows, const Executor& executor) {
    std::vector<std::vector<double>> sharesInCell(sky_cells::count, std::vector<double>(m_populations.size()));
    executor.forEach(m_populations.size(), [&](std::size_t index, std::size_t /*worker*/) {
        const std::vector<double> cellShares = m_populations[index].distribution->cellShares();
        for (std::size_t cell = 0; cell < sky_cells::count; ++cell) {
            sharesInCell[cell][index] = m_populations[index].share * cellShares[cell];
        }
    });

    std::vector<double> sharesSoFar;
    double total = 0;
    for (const std::vector<double>& shares : sharesInCell) {
        total = std::accumulate(shares.begin(), shares.end(), total);
        sharesSoFar.push_back(total);
    }
    for (std::size_t cell = 0; cell < sky_cells::count; ++cell) {
        const std::int64_t end = std::llround(sharesSoFar[cell] / total * static_cast<double>(rows));
        m_runs.push_back({end, cell, WeightedChoice(sharesInCell[cell])});
    }
}

void Galaxy::generate(std::int64_t first, std::span<Star> stars, Stage last) const {
    while (!stars.empty()) {
        const Run& run = *std::ranges::upper_bound(m_runs, first, {}, &Run::end);
        const std::size_t count = std::min<std::size_t>(stars.size(), run.end - first);
        generateWithin(run, first, stars.first(count), last);
        stars = stars.subspan(count);
        first = run.end;
    }
}

void Galaxy::generateWithin(const Run& run, std::int64_t first, std::span<Star> stars, Stage last) const {
    std::vector<std::vector<Star*>> members(m_populations.size());
    std::int64_t row = first;
    for (Star& star : stars) {
        star.random = Random(m_seed, row);
        star.sourceId = sourceId(row++, star.random);
        const std::size_t population = run.population.draw(star.random);
        star.component = m_populations[population].name;
        members[population].push_back(&star);
    }
    for (std::size_t population = 0; population < members.size(); ++population) {
        observe(members[population], m_populations[population], run.cell, last);
    }
}

} // namespace milliard::demo
