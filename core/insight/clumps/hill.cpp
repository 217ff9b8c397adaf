#include "core/insight/clumps/hill.h"

#include "core/insight/clumps/outline.h"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace milliard::clumps {
namespace {

Shape shapeInCells(const Counts& counts, Shape shape) {
    const Point spread = counts.inCells(shape.spread);
    shape.centre = counts.cellOf(shape.centre);
    shape.spread = {std::max(spread.x, 0.5), std::max(spread.y, 0.5)};
    return shape;
}

/// The width of a tilted clump along each axis, for the other held fixed.
double leanness(const Shape& shape) {
    return std::sqrt(1 - shape.correlation * shape.correlation);
}

/// Scott's rule, but wider, since an outline runs where rows are few.
Point smoothingFor(const Shape& shape) {
    const double share = leanness(shape) * std::clamp(1.5 * std::pow(shape.worth, -1.0 / 6), 0.15, 0.7);
    return {std::max(share * shape.spread.x, 0.3), std::max(share * shape.spread.y, 0.3)};
}

using Sectors = std::array<double, 8>;

/// The median of its sectors, which ignores a slope and neighbours; but that of a few rows would be 0. NaN off the
/// grid.
double ringDensity(const Sectors& rows, const Sectors& areas) {
    const double all = std::accumulate(rows.begin(), rows.end(), 0.0);
    if (all < 40) {
        return all / std::accumulate(areas.begin(), areas.end(), 0.0);
    }
    std::vector<double> densities;
    for (std::size_t sector = 0; sector < rows.size(); ++sector) {
        if (areas.at(sector) > 0) {
            densities.push_back(rows.at(sector) / areas.at(sector));
        }
    }
    std::ranges::sort(densities);
    return (densities[densities.size() / 2] + densities[(densities.size() - 1) / 2]) / 2;
}

/// Of the density across a ring of that radius, along the clump's own axes. A neighbour in one sector counts for
/// little.
Point ringSlope(const Sectors& rows, const Sectors& areas, double density, double radius) {
    // Of the middles of the sectors.
    constexpr double near = 0.924;
    constexpr double far = 0.383;
    Point slope;
    for (std::size_t sector = 0; sector < rows.size(); ++sector) {
        const double excess =
            areas.at(sector) > 0 ? std::min(rows.at(sector) / areas.at(sector) - density, density) : 0;
        slope.x += excess * (sector % 2 == 0 ? near : far) * (sector < 4 ? 1 : -1) / (4 * radius);
        slope.y += excess * (sector % 2 == 0 ? far : near) * (sector % 4 < 2 ? 1 : -1) / (4 * radius);
    }
    return slope;
}

} // namespace

Hill::Hill(Counts counts, const Shape& guess, Summit summit)
    : m_counts(std::move(counts)), m_guess(shapeInCells(m_counts, guess)), m_smoothing(smoothingFor(m_guess)),
      m_relief(m_counts.cells, m_smoothing) {
    const std::optional<int> top = summit == Summit::Near
                                       ? m_relief.highestNear(m_guess.centre, m_guess.spread)
                                       : m_relief.climbFrom(m_relief.highestNear(m_guess.centre, {}));
    if (top) {
        m_guess.centre = m_relief.pointOf(*top);
        m_flood = m_relief.floodFrom(*top);
        m_field = fieldAround();
    }
}

// The field is where rings around the clump stop thinning out.
Hill::Field Hill::fieldAround() const {
    constexpr int rings = 7;
    constexpr double innermost = 2.5;
    constexpr double growth = 1.3;
    constexpr double flat = 0.8;
    std::array<Sectors, rings> rows{};
    std::array<Sectors, rings> areas{};
    const double lean = leanness(m_guess);
    for (int cell = 0; cell < std::ssize(m_counts.cells.values); ++cell) {
        const Point point = m_relief.pointOf(cell);
        const double u = (point.x - m_guess.centre.x) / m_guess.spread.x;
        const double v = ((point.y - m_guess.centre.y) / m_guess.spread.y - m_guess.correlation * u) / lean;
        int ring = -1;
        // NOLINTNEXTLINE(bugprone-float-loop-counter)
        for (double edge = innermost; ring < rings && edge * edge <= u * u + v * v; edge *= growth) {
            ++ring;
        }
        if (ring >= 0 && ring < rings) {
            const int sector = (u < 0 ? 4 : 0) + (v < 0 ? 2 : 0) + (std::abs(u) < std::abs(v) ? 1 : 0);
            rows.at(ring).at(sector) += m_counts.cells.values[cell];
            areas.at(ring).at(sector) += 1;
        }
    }

    Field field{HUGE_VAL};
    for (int ring = 0; ring < rings; ++ring) {
        const double density = ringDensity(rows.at(ring), areas.at(ring));
        if (std::isnan(density)) {
            continue;
        }
        const bool isFlat = density >= flat * field.density;
        const double radius = innermost * std::pow(growth, ring);
        const Point slope = ringSlope(rows.at(ring), areas.at(ring), density, radius * std::sqrt(growth));
        field = {
            isFlat ? std::min((density + field.density) / 2, 1.5 * field.density) : density,
            std::numbers::pi * radius * radius * m_guess.spread.x * m_guess.spread.y * lean,
            {(slope.x - slope.y * m_guess.correlation / lean) / m_guess.spread.x, slope.y / lean / m_guess.spread.y}};
        if (isFlat) {
            break;
        }
    }
    return std::isfinite(field.density) ? field : Field{0, HUGE_VAL};
}

double Hill::fieldIn(int cell) const {
    const Point point = m_relief.pointOf(cell);
    return std::max(m_field.density + m_field.slope.x * (point.x - m_guess.centre.x) +
                        m_field.slope.y * (point.y - m_guess.centre.y),
                    0.0);
}

std::size_t Hill::cellsAbove(double level) const {
    const std::span<const double> own = std::span(m_flood.levels).first(m_flood.own);
    return std::ranges::upper_bound(own, level, std::greater()) - own.begin();
}

bool Hill::isPlateau() const {
    // A Gaussian has a quarter as many.
    const double top = m_flood.levels[0];
    return m_flood.levels[m_flood.own] < 0.4 * top && 8 * cellsAbove(0.8 * top) > 3 * cellsAbove(0.4 * top);
}

std::optional<Shape> Hill::measured() const {
    const double rise = m_flood.levels[0] - m_field.density;
    const double share = std::max(0.5, (m_flood.levels[m_flood.own] - m_field.density) / rise);
    if (!(rise > 0) || share > 0.85) {
        return std::nullopt;
    }
    const std::size_t count = cellsAbove(m_field.density + share * rise);
    const auto area = static_cast<double>(count);
    Point mean;
    Point square;
    double product = 0;
    double rows = 0;
    for (const int cell : std::span(m_flood.cells).first(count)) {
        const Point offset{m_relief.pointOf(cell).x - m_guess.centre.x, m_relief.pointOf(cell).y - m_guess.centre.y};
        mean = {mean.x + offset.x / area, mean.y + offset.y / area};
        square = {square.x + offset.x * offset.x / area, square.y + offset.y * offset.y / area};
        product += offset.x * offset.y / area;
        rows += m_counts.cells.values[cell];
    }
    const double excess = rows - m_field.density * area;
    const double worth = 2 * excess * std::abs(excess) / std::max(rows, 1.0);
    constexpr double leastWorth = 15;
    if (worth < leastWorth) {
        return std::nullopt;
    }

    // The cells of a Gaussian above `share` of its height have -ln(share) / 2 of its variance.
    const double scale = -2 / std::log(share);
    const auto unsmoothed = [scale](double variance, double smoothing) {
        return std::sqrt(std::max(scale * variance - smoothing * smoothing, std::max(0.1 * scale * variance, 0.01)));
    };
    const Point spread{unsmoothed(square.x - mean.x * mean.x, m_smoothing.x),
                       unsmoothed(square.y - mean.y * mean.y, m_smoothing.y)};
    return Shape{m_counts.placeOf(m_guess.centre), m_counts.inPlane(spread),
                 std::clamp(scale * (product - mean.x * mean.y) / (spread.x * spread.y), -0.95, 0.95), worth};
}

// The harmonic mean of purity and completeness, as the excess over the field tells them.
std::size_t Hill::bestStop() const {
    std::vector<double> rows{0};
    std::vector<double> excess{0};
    while (rows.size() <= m_flood.own && static_cast<double>(rows.size()) <= std::max(m_field.area, 1.0)) {
        const int cell = m_flood.cells[rows.size() - 1];
        rows.push_back(rows.back() + m_counts.cells.values[cell]);
        excess.push_back(excess.back() + m_counts.cells.values[cell] - fieldIn(cell));
    }
    const double members = std::ranges::max(excess);
    const auto merit = [&](std::size_t stop) {
        return stop < rows.size() && members > 0 ? 2 * excess[stop] / (rows[stop] + members) : 0;
    };
    // The last few members would take a wide and ragged outline.
    constexpr double trifle = 0.003;
    const double enough = merit(std::ranges::max(m_flood.stops, {}, merit)) - trifle;
    const std::size_t best =
        *std::ranges::find_if(m_flood.stops, [&](std::size_t stop) { return merit(stop) >= enough; });
    // Rows that are all one point may lie anywhere in their cell, and an outline around that alone cuts its corners.
    const auto blurred = static_cast<std::size_t>(std::numbers::pi * m_smoothing.x * m_smoothing.y);
    return std::max(best, *std::ranges::lower_bound(m_flood.stops, std::min(blurred, m_flood.own)));
}

Ladder Hill::ladder() const {
    // Of the area, from one outline to the next.
    constexpr double growth = 1.3;
    constexpr int mostSteps = 20;
    const std::vector<std::size_t>& stops = m_flood.stops;
    const std::size_t best = bestStop();
    std::vector chosen{best};
    for (int step = 0; step < mostSteps; ++step) {
        const auto smaller = std::ranges::upper_bound(stops, static_cast<std::size_t>(chosen.front() / growth));
        if (smaller != stops.begin() && *std::prev(smaller) >= 4) {
            chosen.insert(chosen.begin(), *std::prev(smaller));
        }
        const auto larger = std::ranges::lower_bound(stops, static_cast<std::size_t>(chosen.back() * growth) + 1);
        const std::size_t next = larger != stops.end() ? *larger : stops.back();
        if (next > chosen.back()) {
            chosen.push_back(chosen.back() < m_flood.own ? std::min(next, m_flood.own) : next);
        }
    }

    Ladder ladder;
    for (const std::size_t stop : chosen) {
        ladder.best = stop == best ? ladder.outlines.size() : ladder.best;
        ladder.saddle = stop == m_flood.own && m_flood.hasNeighbour ? ladder.outlines.size() : ladder.saddle;
        for (Point& vertex : ladder.outlines.emplace_back(simplified(m_relief.shoreOf(m_flood, stop)))) {
            vertex = m_counts.placeOf(vertex);
        }
    }
    return ladder;
}

} // namespace milliard::clumps
