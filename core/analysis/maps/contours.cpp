#include "core/analysis/maps/contours.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace milliard {
namespace {

/// It also swaps the axes, so twice over it smooths both and restores them.
Heights smoothedAlongRows(const Heights& from, std::span<const double> weights) {
    Heights to{from.rows, from.columns, std::vector<double>(from.values.size())};
    const int reach = static_cast<int>(weights.size()) - 1;
    for (int column = 0; column < from.columns; ++column) {
        for (int row = 0; row < from.rows; ++row) {
            double sum = 0;
            double weight = 0;
            for (int near = std::max(row - reach, 0); near <= std::min(row + reach, from.rows - 1); ++near) {
                sum += weights[std::abs(near - row)] * from.values[column * from.rows + near];
                weight += weights[std::abs(near - row)];
            }
            to.values[row * to.rows + column] = sum / weight;
        }
    }
    return to;
}

/// Between two neighbouring values, by their places: the one below the level first.
using Crossing = std::pair<int, int>;

/// Marching squares. Each piece keeps the high ground on one side, so the pieces link up in one direction.
std::map<Crossing, Crossing> piecesAt(const Heights& heights, double level) {
    std::map<Crossing, Crossing> pieces;
    for (int column = 0; column + 1 < heights.columns; ++column) {
        for (int row = 0; row + 1 < heights.rows; ++row) {
            const int first = column * heights.rows + row;
            const std::array corners{first, first + heights.rows, first + heights.rows + 1, first + 1};
            const auto isHigh = [&](int corner) { return heights.values[corners.at(corner % 4)] >= level; };
            for (int side = 0; side < 4; ++side) {
                if (!isHigh(side) && isHigh(side + 1)) {
                    int exit = side + 1;
                    while (isHigh(exit + 1)) {
                        ++exit;
                    }
                    pieces[{corners.at(side), corners.at((side + 1) % 4)}] = {corners.at((exit + 1) % 4),
                                                                              corners.at(exit % 4)};
                }
            }
        }
    }
    return pieces;
}

} // namespace

Heights Heights::smoothed(double sigma) const {
    std::vector<double> weights;
    for (int step = 0; step <= 3 * sigma; ++step) {
        weights.push_back(std::exp(-step * step / (2 * sigma * sigma)));
    }
    return smoothedAlongRows(smoothedAlongRows(*this, weights), weights);
}

double Heights::levelEnclosing(double share) const {
    std::vector<double> sorted = values;
    std::ranges::sort(sorted, std::greater());
    double left = share * std::accumulate(sorted.begin(), sorted.end(), 0.0);
    for (const double value : sorted) {
        left -= value;
        if (left <= 0) {
            return value;
        }
    }
    return 0;
}

std::vector<std::vector<Point>> Heights::contoursAt(double level) const {
    const auto placeOf = [&](Crossing crossing) {
        const double share = Interval{values[crossing.first], values[crossing.second]}.fractionOf(level);
        const std::div_t from = std::div(crossing.first, rows);
        const std::div_t to = std::div(crossing.second, rows);
        return Point{from.quot + share * (to.quot - from.quot), from.rem + share * (to.rem - from.rem)};
    };
    std::map<Crossing, Crossing> pieces = piecesAt(*this, level);
    std::set<Crossing> openStarts;
    for (const auto& [from, to] : pieces) {
        openStarts.insert(from);
    }
    for (const auto& [from, to] : pieces) {
        openStarts.erase(to);
    }

    std::vector<std::vector<Point>> lines;
    while (!pieces.empty()) {
        Crossing next = openStarts.empty() ? pieces.begin()->first : openStarts.extract(openStarts.begin()).value();
        lines.push_back({placeOf(next)});
        while (const auto piece = pieces.extract(next)) {
            next = piece.mapped();
            lines.back().push_back(placeOf(next));
        }
    }
    return lines;
}

} // namespace milliard
