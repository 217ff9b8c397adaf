#include "core/query/dialects/trapezoids.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <algorithm>
#include <map>
#include <set>

namespace milliard {
namespace {

struct SlantedEdge {
    Trapezoid::Side side;
    Interval heights;
    int winding = 0;
};

/// Between two of these no edge starts, ends or crosses another.
std::set<double> turningHeights(std::span<const SlantedEdge> edges) {
    std::set<double> heights;
    for (std::size_t index = 0; index < edges.size(); ++index) {
        const SlantedEdge& edge = edges[index];
        heights.insert({edge.heights.low, edge.heights.high});
        for (const SlantedEdge& other : edges.first(index)) {
            const Interval shared = edge.heights.clippedTo(other.heights);
            const double below = edge.side.at(shared.low) - other.side.at(shared.low);
            const double above = edge.side.at(shared.high) - other.side.at(shared.high);
            if (shared.low < shared.high && below * above < 0) {
                heights.insert(shared.at(below / (below - above)));
            }
        }
        if (heights.size() > 4 * limits::copiedVertices) {
            fail("the outline crosses itself too often to be written out");
        }
    }
    return heights;
}

} // namespace

std::vector<Trapezoid> trapezoidsOf(std::span<const Point> outline) {
    if (outline.size() > limits::copiedVertices) {
        fail("an outline of more than {} vertices cannot be written out", limits::copiedVertices);
    }
    std::vector<SlantedEdge> edges;
    for (std::size_t index = 0; index < outline.size(); ++index) {
        const Point from = outline[index];
        if (const Point to = outline[(index + 1) % outline.size()]; from.y != to.y) {
            edges.push_back(
                {{from, (to.x - from.x) / (to.y - from.y)}, Interval::between(from.y, to.y), to.y > from.y ? 1 : -1});
        }
    }

    std::vector<Trapezoid> pieces;
    std::map<std::pair<const SlantedEdge*, const SlantedEdge*>, std::size_t> latestBetween;
    const std::set<double> turns = turningHeights(edges);
    for (auto low = turns.begin(); low != turns.end() && std::next(low) != turns.end(); ++low) {
        const Interval slab{*low, *std::next(low)};
        std::vector<const SlantedEdge*> crossed;
        for (const SlantedEdge& edge : edges) {
            if (edge.heights.low <= slab.low && edge.heights.high >= slab.high) {
                crossed.push_back(&edge);
            }
        }
        std::ranges::sort(crossed, {}, [&](const SlantedEdge* edge) { return edge->side.at(slab.at(0.5)); });

        int winding = 0;
        const SlantedEdge* left = nullptr;
        for (const SlantedEdge* edge : crossed) {
            left = winding == 0 ? edge : left;
            winding += edge->winding;
            if (winding != 0) {
                continue;
            }
            const auto latest = latestBetween.find({left, edge});
            if (latest != latestBetween.end() && pieces[latest->second].heights.high == slab.low) {
                pieces[latest->second].heights.high = slab.high;
            } else {
                latestBetween[{left, edge}] = pieces.size();
                pieces.push_back({slab, left->side, edge->side});
            }
        }
    }
    return pieces;
}

} // namespace milliard
