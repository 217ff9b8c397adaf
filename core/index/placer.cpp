#include "core/index/placer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/index/placer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// A plain loop, compiled for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

/// In units from `corner`, and -1 for a value that is not within the root.
void toUnits(PlaneTree::Scale scale, std::int64_t corner, std::span<const double> values, std::int64_t* units) {
    const double perUnit = std::ldexp(1.0, -static_cast<int>(scale.unitLevel));
    const auto start = static_cast<double>(corner);
    for (std::size_t row = 0; row < values.size(); ++row) {
        const double coordinate = scale.quantum.coordinateOf(values[row]);
        const double whole = std::floor(coordinate * perUnit);
        // A tiny negative coordinate may have been scaled to zero.
        const double offset = (coordinate < 0 && whole == 0 ? -1 : whole) - start;
        units[row] = static_cast<std::int64_t>(offset >= 0 && offset < 1LL << PlaneTree::rootBits ? offset : -1);
    }
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(toUnits);

Placer::Placer(const PlaneTree& tree) : m_tree(tree), m_shortcuts(std::size_t{1} << (2 * shortcutDepth)) {
    constexpr int shift = PlaneTree::rootBits - shortcutDepth;
    for (const PlaneTree::Node& node : tree.nodes) {
        if (node.depth == shortcutDepth || (node.depth < shortcutDepth && node.isLeaf())) {
            const std::int64_t side = std::int64_t{1} << (shortcutDepth - node.depth);
            const std::int64_t first =
                ((node.x - corner(0)) >> shift << shortcutDepth) + ((node.y - corner(1)) >> shift);
            for (std::int64_t column = 0; column < side; ++column) {
                std::fill_n(&m_shortcuts[first + (column << shortcutDepth)], side, m_forks.size());
            }
        }
        m_forks.push_back({node.firstChild, node.bucket, static_cast<std::uint8_t>(node.bits())});
    }
    for (const Point spike : tree.spikes) {
        const std::int64_t x = BinRun{static_cast<int>(tree.scales[0].unitLevel), corner(0)}.binOf(spike.x);
        const std::int64_t y = BinRun{static_cast<int>(tree.scales[1].unitLevel), corner(1)}.binOf(spike.y);
        if ((x | y) >> PlaneTree::rootBits == 0) {
            m_forks[leafAt(x, y)].hasSpike = true;
        }
    }
}

inline std::size_t Placer::leafAt(std::int64_t x, std::int64_t y) const {
    constexpr int shift = PlaneTree::rootBits - shortcutDepth;
    std::size_t node = m_shortcuts[(x >> shift << shortcutDepth) + (y >> shift)];
    for (int bit = shift - 1; m_forks[node].firstChild != 0; --bit) {
        node = m_forks[node].firstChild + 2 * (x >> bit & 1) + (y >> bit & 1);
    }
    return node;
}

std::optional<std::size_t> Placer::spikeAt(Point values) const {
    const Point place{m_tree.scales[0].quantum.coordinateOf(values.x), m_tree.scales[1].quantum.coordinateOf(values.y)};
    const auto found = std::lower_bound(m_tree.spikes.begin(), m_tree.spikes.end(), place);
    if (found == m_tree.spikes.end() || *found != place) {
        return std::nullopt;
    }
    return PlaneTree::zoneBuckets + (found - m_tree.spikes.begin());
}

std::size_t Placer::zoneOf(std::size_t axis, double value, std::int64_t units) const {
    using enum PlaneTree::Zone;
    const auto isBelow = [&] { return value <= m_tree.scales[axis].extentOf(corner(axis), corner(axis)).values.high; };
    return static_cast<std::size_t>(units >= 0          ? Root
                                    : std::isnan(value) ? Null
                                    : std::isinf(value) ? (value < 0 ? MinusInfinity : Infinity)
                                    : isBelow()         ? Below
                                                        : Above);
}

void Placer::place(std::span<const double> x, std::span<const double> y, std::uint16_t* buckets,
                   std::uint32_t* positions, std::span<LooseExtents> loose) const {
    std::array<std::int64_t, maxChunkRows> across;
    std::array<std::int64_t, maxChunkRows> upwards;
    HWY_DYNAMIC_DISPATCH(toUnits)(m_tree.scales[0], corner(0), x, across.data());
    HWY_DYNAMIC_DISPATCH(toUnits)(m_tree.scales[1], corner(1), y, upwards.data());

    const auto putLoose = [&](std::size_t row, std::size_t bucket) {
        buckets[row] = static_cast<std::uint16_t>(bucket);
        positions[row] = 0;
        loose[bucket][0].add(x[row]);
        loose[bucket][1].add(y[row]);
    };
    for (std::size_t row = 0; row < x.size(); ++row) {
        if ((across[row] | upwards[row]) < 0) [[unlikely]] {
            putLoose(row, spikeAt({x[row], y[row]})
                              .value_or(zoneOf(0, x[row], across[row]) * PlaneTree::zonesPerAxis +
                                        zoneOf(1, y[row], upwards[row])));
            continue;
        }
        const Fork leaf = m_forks[leafAt(across[row], upwards[row])];
        const int shift = leaf.bits - positionBits;
        buckets[row] = leaf.bucket;
        positions[row] =
            static_cast<std::uint32_t>((across[row] >> shift << positionBits) | (upwards[row] >> shift & 0xffff));
        if (leaf.hasSpike) [[unlikely]] {
            if (const std::optional<std::size_t> spike = spikeAt({x[row], y[row]})) {
                putLoose(row, *spike);
            }
        }
    }
}

} // namespace milliard
#endif
