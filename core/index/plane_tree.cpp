#include "core/index/plane_tree.h"

namespace milliard {
namespace {

/// With fewer rows in each, the leaves would outgrow the caches while rows are sorted into them.
constexpr double mostFullLeaves = 4096;

/// Takes the spikes' points out of `points`.
std::vector<Point> extractSpikes(std::vector<Point>& points, double crowd) {
    std::sort(points.begin(), points.end());
    std::vector<Point> spikes;
    std::vector<Point> rest;
    for (auto run = points.begin(); run != points.end();) {
        const auto end = std::find_if(run, points.end(), [&](Point point) { return point != *run; });
        if (static_cast<double>(end - run) >= std::max(crowd, 2.0)) {
            spikes.push_back(*run);
        } else {
            rest.insert(rest.end(), run, end);
        }
        run = end;
    }
    points = std::move(rest);
    return spikes;
}

/// Stand-ins such as 1e30 stay outside, where they do not use up the tree's depth.
Interval rootRange(std::span<const Point> points, double Point::* coordinate) {
    if (points.empty()) {
        return {0, 1};
    }
    std::vector<double> values(points.size());
    std::ranges::transform(points, values.begin(), coordinate);
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    const std::size_t last = values.size() - 1;
    const Interval extremes{ranked(0), ranked(last)};
    const Interval bulk{ranked(last / 4), ranked(last - last / 4)};
    const Interval range = bulk.size() > 0 ? extremes.clippedTo(bulk.scaled(0x1p16, bulk.centre())) : extremes;
    return range.scaled(1.125, range.centre());
}

/// Two neighbouring bins of this level hold the range, and the units in them are numbered below 2^62.
int halfRootLevel(Interval range) {
    const double magnitude = std::max(std::abs(range.low), std::abs(range.high));
    return std::ilogb(std::max({range.size(), magnitude * 0x1p-9, 1e-200})) + 1;
}

struct Spot {
    std::int64_t x;
    std::int64_t y;
};

/// Breadth first. Gives up, and returns nothing, beyond `mostNodes`.
std::vector<PlaneTree::Node> split(const PlaneTree::Node& root, std::span<Spot> spots, double crowd,
                                   std::size_t mostNodes) {
    std::vector<PlaneTree::Node> nodes{root};
    std::vector<std::span<Spot>> contents{spots};
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const PlaneTree::Node node = nodes[index];
        const std::span<Spot> within = contents[index];
        if (static_cast<double>(within.size()) <= crowd || node.depth == PlaneTree::deepest) {
            continue;
        }
        if (nodes.size() > mostNodes) {
            return {};
        }
        nodes[index].firstChild = static_cast<std::uint16_t>(nodes.size());
        const std::int64_t half = std::int64_t{1} << (node.bits() - 1);
        const auto addColumn = [&](std::span<Spot> column, std::int64_t x) {
            const auto upper =
                std::partition(column.begin(), column.end(), [&](Spot spot) { return spot.y < node.y + half; });
            nodes.insert(nodes.end(), {{x, node.y, node.depth + 1}, {x, node.y + half, node.depth + 1}});
            contents.insert(contents.end(), {std::span(column.begin(), upper), std::span(upper, column.end())});
        };
        const auto right =
            std::partition(within.begin(), within.end(), [&](Spot spot) { return spot.x < node.x + half; });
        addColumn({within.begin(), right}, node.x);
        addColumn({right, within.end()}, node.x + half);
    }
    return nodes;
}

} // namespace

Extent PlaneTree::Scale::extentOf(std::int64_t low, std::int64_t high) const {
    const Interval range{std::ldexp(static_cast<double>(low), static_cast<int>(unitLevel)),
                         std::ldexp(static_cast<double>(high), static_cast<int>(unitLevel))};
    if (!(quantum.step > 0)) {
        return {range};
    }
    const Interval values{quantum.edge(std::floor(range.low)), quantum.edge(std::ceil(range.high))};
    const double rounding = (std::abs(values.low) + std::abs(values.high) + std::abs(quantum.origin)) * 0x1p-48;
    return {{values.low - rounding, values.high + rounding}};
}

Patch PlaneTree::patchOf(const Node& node, int bits) const {
    const int shift = node.bits() - bits;
    return {{static_cast<int>(scales[0].unitLevel) + shift, node.x >> shift},
            {static_cast<int>(scales[1].unitLevel) + shift, node.y >> shift}};
}

PlaneTree PlaneTree::grow(std::vector<Point> sample, const Recipe& recipe) {
    for (Point& point : sample) {
        point = {recipe.quanta[0].coordinateOf(point.x), recipe.quanta[1].coordinateOf(point.y)};
    }
    const auto points = static_cast<double>(sample.size());
    double crowd = std::max({static_cast<double>(recipe.leafRows) / recipe.rowsPerPoint, points / mostFullLeaves, 1.0});
    std::erase_if(sample, [](Point point) { return !(std::abs(point.x) < 1e250 && std::abs(point.y) < 1e250); });

    PlaneTree tree;
    tree.spikes = extractSpikes(sample, crowd / 2);
    const Box range{rootRange(sample, &Point::x), rootRange(sample, &Point::y)};
    const int naturalSkew = halfRootLevel(range.x) - halfRootLevel(range.y);
    const int skew = std::clamp(recipe.skew, naturalSkew - 3, naturalSkew + 3);
    const int xLevel = std::max(halfRootLevel(range.x), halfRootLevel(range.y) + skew);
    const int yLevel = xLevel - skew;
    constexpr int halfBits = rootBits - 1;
    tree.scales = {{{recipe.quanta[0], xLevel - halfBits}, {recipe.quanta[1], yLevel - halfBits}}};
    const Node root{BinRun{xLevel}.binOf(range.x.low) << halfBits, BinRun{yLevel}.binOf(range.y.low) << halfBits};

    std::vector<Spot> spots;
    for (const Point point : sample) {
        if (range.contains(point)) {
            spots.push_back({BinRun{xLevel - halfBits}.binOf(point.x), BinRun{yLevel - halfBits}.binOf(point.y)});
        }
    }
    // Each inner node keeps a tile, so their number decides the index's size. Rows on a thin line need the most.
    const double innerPerPoint = 1.75 / crowd;
    for (; tree.nodes.empty(); crowd *= 2) {
        const double mostInner = std::max(48.0, innerPerPoint * points);
        tree.nodes = split(root, spots, crowd, static_cast<std::size_t>(4 * mostInner));
    }
    auto bucket = static_cast<std::uint16_t>(tree.looseBuckets());
    for (Node& node : tree.nodes) {
        node.bucket = node.isLeaf() ? bucket++ : 0;
    }
    return tree;
}

} // namespace milliard
