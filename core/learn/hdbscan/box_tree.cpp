#include "core/learn/hdbscan/box_tree.h"

#include <cmath>
#include <numeric>

namespace milliard::learn {
namespace {

struct AxisRange {
    float low = HUGE_VALF;
    float high = -HUGE_VALF;
    /// The sum of the distances from the first point.
    float spread = 0;
};

std::vector<AxisRange> rangesOf(Points points, std::span<const std::uint32_t> rows) {
    std::vector<AxisRange> ranges(points.dimensions);
    for (const std::uint32_t row : rows) {
        for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
            AxisRange& range = ranges[axis];
            const float value = points[row][axis];
            range = {std::min(range.low, value), std::max(range.high, value),
                     range.spread + std::abs(value - points[rows[0]][axis])};
        }
    }
    return ranges;
}

} // namespace

BoxTree::BoxTree(const Fitting& fitting) : m_dimensions(fitting.points.dimensions), m_rows(fitting.points.size()) {
    const std::size_t leaves = (m_rows.size() + leafSize - 1) / leafSize;
    std::iota(m_rows.begin(), m_rows.end(), 0);
    m_nodes.resize(2 * leaves - 1);
    m_nodes[0].count = static_cast<std::uint32_t>(m_rows.size());
    m_sides.resize(m_nodes.size() * m_dimensions);
    m_leaves.resize(leaves * m_dimensions);

    std::vector<std::vector<std::pair<float, std::uint32_t>>> rooms(fitting.executor.workers());
    for (std::vector<std::uint32_t> level{0}; !level.empty();) {
        fitting.executor.forEach(level.size(), [&](std::size_t index, std::size_t worker) {
            fitting.progress.throwIfCancelled();
            split(level[index], fitting.points, rooms[worker]);
        });
        std::vector<std::uint32_t> below;
        for (const std::uint32_t index : level) {
            if (!m_nodes[index].isLeaf()) {
                below.insert(below.end(), {index + 1, m_nodes[index].right});
            }
        }
        level = std::move(below);
    }
}

void BoxTree::split(std::uint32_t index, Points points, std::vector<std::pair<float, std::uint32_t>>& room) {
    Node& node = m_nodes[index];
    const std::span<std::uint32_t> rows = std::span(m_rows).subspan(node.first, node.count);
    if (node.isLeaf()) {
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            Distances& coordinates = m_leaves[node.first / leafSize * m_dimensions + axis];
            coordinates.fill(HUGE_VALF);
            std::ranges::transform(rows, coordinates.begin(), [&](std::uint32_t row) { return points[row][axis]; });
        }
        return;
    }
    // A few outliers would make a long tail look like the widest axis.
    const std::vector<AxisRange> ranges = rangesOf(points, rows.first(std::min<std::size_t>(rows.size(), 1024)));
    const auto widest = std::ranges::max_element(ranges, {}, &AxisRange::spread) - ranges.begin();
    room.resize(rows.size());
    std::ranges::transform(rows, room.begin(), [&](std::uint32_t row) { return std::pair(points[row][widest], row); });
    const std::uint32_t leftLeaves = (node.count + leafSize - 1) / leafSize / 2;
    const std::uint32_t leftCount = leftLeaves * leafSize;
    std::ranges::nth_element(room, room.begin() + leftCount);
    std::ranges::transform(room, rows.begin(), [](const auto& keyed) { return keyed.second; });

    node.right = index + 2 * leftLeaves;
    m_nodes[index + 1] = {node.first, leftCount};
    m_nodes[node.right] = {node.first + leftCount, node.count - leftCount};
    const std::vector<AxisRange> left = rangesOf(points, rows.first(leftCount));
    const std::vector<AxisRange> right = rangesOf(points, rows.subspan(leftCount));
    for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
        m_sides[index * m_dimensions + axis] = {left[axis].low, right[axis].low, -left[axis].high, -right[axis].high};
    }
}

} // namespace milliard::learn
