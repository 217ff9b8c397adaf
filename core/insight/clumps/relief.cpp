#include "core/insight/clumps/relief.h"

#include "core/geometry/polygon.h"
#include "core/insight/clumps/outline.h"

#include <cmath>
#include <numeric>
#include <queue>

namespace milliard::clumps {
namespace {

std::vector<double> gaussianWeights(double sigma) {
    const int reach = static_cast<int>(std::ceil(3 * sigma));
    std::vector<double> weights;
    for (int step = -reach; step <= reach; ++step) {
        weights.push_back(std::exp(-step * step / (2 * sigma * sigma)));
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::ranges::transform(weights, weights.begin(), [sum](double weight) { return weight / sum; });
    return weights;
}

/// Along x, which it swaps with y; so twice over it does both. The outermost values stand in for those beyond.
Heights blurredAndTurned(const Heights& from, std::span<const double> weights) {
    Heights to{from.rows, from.columns, std::vector<double>(from.values.size())};
    const int reach = static_cast<int>(weights.size()) / 2;
    std::vector<double> line(from.rows);
    for (int x = 0; x < from.columns; ++x) {
        std::ranges::fill(line, 0.0);
        for (int step = -reach; step <= reach; ++step) {
            const int first = std::clamp(x + step, 0, from.columns - 1) * from.rows;
            const double weight = weights[step + reach];
            for (int y = 0; y < from.rows; ++y) {
                line[y] += weight * from.values[first + y];
            }
        }
        for (int y = 0; y < from.rows; ++y) {
            to.values[y * to.rows + x] = line[y];
        }
    }
    return to;
}

} // namespace

Relief::Relief(const Heights& counts, Point smoothing) : m_heights(counts) {
    for (const double sigma : {smoothing.x, smoothing.y}) {
        const std::vector<double> weights = gaussianWeights(sigma);
        m_heights = blurredAndTurned(m_heights, weights);
        m_cellsAveraged /= std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
    }
}

Point Relief::pointOf(int cell) const {
    const std::div_t place = std::div(cell, m_heights.rows);
    return {1.0 * place.quot, 1.0 * place.rem};
}

int Relief::highestNear(Point point, Point reach) const {
    const auto onGrid = [](double place, int count) {
        return static_cast<int>(std::clamp(std::round(place), 0.0, count - 1.0));
    };
    int best = onGrid(point.x, m_heights.columns) * m_heights.rows + onGrid(point.y, m_heights.rows);
    for (int x = onGrid(point.x - reach.x, m_heights.columns); x <= onGrid(point.x + reach.x, m_heights.columns); ++x) {
        for (int y = onGrid(point.y - reach.y, m_heights.rows); y <= onGrid(point.y + reach.y, m_heights.rows); ++y) {
            best = m_heights.values[x * m_heights.rows + y] > m_heights.values[best] ? x * m_heights.rows + y : best;
        }
    }
    return best;
}

bool Relief::isClearlyAbove(double high, double low) const {
    // Anscombe's root of a count has a deviation of 1. Among thousands of bumps, noise makes some of 4.
    constexpr double leastStep = 5;
    // However many rows there are, a ripple is no neighbour.
    constexpr double leastRatio = 1.1;
    const auto root = [this](double height) { return 2 * std::sqrt(height * m_cellsAveraged + 0.375); };
    return high > leastRatio * low && root(high) - root(low) > leastStep;
}

template <class Visit>
void Relief::spreadFrom(int start, Visit visit) const {
    const int rows = m_heights.rows;
    std::vector<bool> isSeen(m_heights.values.size());
    std::priority_queue<std::pair<double, int>> shore;
    shore.emplace(m_heights.values[start], start);
    isSeen[start] = true;
    for (;;) {
        const auto [height, cell] = shore.top();
        shore.pop();
        const std::div_t place = std::div(cell, rows);
        if (!visit(cell, height) || place.quot == 0 || place.quot == m_heights.columns - 1 || place.rem == 0 ||
            place.rem == rows - 1) {
            return;
        }
        for (const int next : {cell - rows, cell - 1, cell + 1, cell + rows}) {
            if (!isSeen[next]) {
                isSeen[next] = true;
                shore.emplace(m_heights.values[next], next);
            }
        }
    }
}

std::optional<int> Relief::climbFrom(int cell) const {
    int top = cell;
    bool isSummit = false;
    spreadFrom(cell, [&](int next, double height) {
        top = height > m_heights.values[top] ? next : top;
        isSummit = isClearlyAbove(m_heights.values[top], height);
        return !isSummit && height > 0;
    });
    return isSummit ? std::optional(top) : std::nullopt;
}

Flood Relief::floodFrom(int summit) const {
    Flood flood;
    double level = m_heights.values[summit];
    spreadFrom(summit, [&](int cell, double height) {
        if (height < level) {
            level = height;
            flood.stops.push_back(flood.cells.size());
        }
        if (!flood.hasNeighbour) {
            // The level last sank at the saddle.
            flood.own = flood.stops.empty() ? 0 : flood.stops.back();
            flood.hasNeighbour = isClearlyAbove(height, level);
        }
        flood.cells.push_back(cell);
        flood.levels.push_back(level);
        return level > 0;
    });
    return flood;
}

std::vector<Point> Relief::shoreOf(const Flood& flood, std::size_t stop) const {
    const double level = (flood.levels[stop - 1] + flood.levels[stop]) / 2;
    std::vector<Point> inside(stop);
    std::ranges::transform(std::span(flood.cells).first(stop), inside.begin(),
                           [this](int cell) { return pointOf(cell); });
    const Box bounds = boundsOf(inside);
    const int left = static_cast<int>(bounds.x.low) - 1;
    const int bottom = static_cast<int>(bounds.y.low) - 1;

    Heights island{static_cast<int>(bounds.x.size()) + 3, static_cast<int>(bounds.y.size()) + 3};
    for (int x = left; x < left + island.columns; ++x) {
        for (int y = bottom; y < bottom + island.rows; ++y) {
            const double height = m_heights.values[x * m_heights.rows + y];
            island.values.push_back(height < level ? height : 0);
        }
    }
    for (const int cell : std::span(flood.cells).first(stop)) {
        island.values[(cell / m_heights.rows - left) * island.rows + cell % m_heights.rows - bottom] =
            std::max(m_heights.values[cell], level);
    }
    std::vector<Point> shore =
        std::ranges::max(island.contoursAt(level), {}, [](const std::vector<Point>& line) { return areaWithin(line); });
    shore.pop_back();
    for (Point& point : shore) {
        point = {point.x + left, point.y + bottom};
    }
    return shore;
}

} // namespace milliard::clumps
