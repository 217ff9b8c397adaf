#include "core/binning/tile.h"

#include <array>
#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/binning/tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/binning/halves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

std::size_t findPositions(const PositionWindow& window, std::span<const std::uint32_t> positions,
                          std::uint32_t* places) {
    const auto [left, right] = window.x;
    const auto [bottom, top] = window.y;
    std::size_t found = 0;
    std::uint32_t place = 0;
#if HWY_TARGET != HWY_SCALAR
    const auto isWithin = [](Halves bins, std::int64_t low, std::int64_t high) HWY_ATTR {
        return hn::AndNot(hn::Lt(bins, splatHalf(low)), hn::Lt(bins, splatHalf(high)));
    };
    for (; place + halfLanes <= positions.size(); place += halfLanes) {
        prefetch(&positions[place]);
        const auto both = hn::LoadU(unsignedHalves, &positions[place]);
        const Halves x = hn::BitCast(halves, hn::ShiftRight<positionBits>(both));
        const Halves y = hn::And(hn::BitCast(halves, both), splatHalf(0xffff));
        found += storeWhere(hn::And(isWithin(x, left, right), isWithin(y, bottom, top)),
                            hn::Add(splatHalf(place), hn::Iota(halves, 0)), places + found);
    }
#endif
    for (; place < positions.size(); ++place) {
        const std::int64_t x = positions[place] >> positionBits;
        const std::int64_t y = positions[place] & 0xffff;
        places[found] = place;
        found += x >= left && x < right && y >= bottom && y < top ? 1 : 0;
    }
    return found;
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {
namespace {

/// Bin numbers stay below 2^62, so a longer shift changes nothing.
constexpr int longestShift = 62;

/// From the bins of a run to those of a tile that is no finer.
class BinMap {
public:
    BinMap(const BinRun& source, const BinRun& tile)
        : m_sourceFirst(source.first), m_tileFirst(tile.first),
          m_shift(std::min(tile.level - source.level, longestShift)) {}

    std::int64_t operator()(std::int64_t bin) const { return ((m_sourceFirst + bin) >> m_shift) - m_tileFirst; }

private:
    std::int64_t m_sourceFirst;
    std::int64_t m_tileFirst;
    int m_shift;
};

template <class Count>
PackedTile packAs(std::span<const std::int64_t> counts) {
    PackedTile tile(counts.size() * sizeof(Count), '\0');
    std::ranges::transform(counts, reinterpret_cast<Count*>(tile.data()),
                           [](std::int64_t count) { return static_cast<Count>(count); });
    return tile;
}

} // namespace

HWY_EXPORT(findPositions);

std::size_t PositionWindow::find(std::span<const std::uint32_t> positions, std::uint32_t* places) const {
    return HWY_DYNAMIC_DISPATCH(findPositions)(*this, positions, places);
}

BinRun::Part BinRun::meeting(const BinRun& tile, std::int64_t count) const {
    const int shift = std::min(std::abs(tile.level - level), longestShift);
    const __int128 start = tile.first;
    const __int128 low = tile.level >= level ? start << shift : start >> shift;
    const __int128 high = tile.level >= level ? (start + tileSide) << shift : ((start + tileSide - 1) >> shift) + 1;
    const auto clamped = [&](__int128 bin) {
        return static_cast<std::int64_t>(std::clamp<__int128>(bin - first, 0, count));
    };
    return {clamped(low), clamped(high)};
}

std::int64_t BinRun::binOf(double coordinate) const {
    const double bin = std::floor(std::clamp(std::ldexp(coordinate, -level), -0x1p62, 0x1p62));
    // A tiny negative coordinate may have been scaled to zero.
    return static_cast<std::int64_t>(coordinate < 0 ? std::min(bin, -1.0) : bin) - first;
}

void TileSum::start(const Patch& patch) {
    m_patch = patch;
    m_counts.assign(tileSide * tileSide, 0);
}

void TileSum::addTile(const Patch& source, std::string_view tile) {
    const BinRun::Part columns = source.x.meeting(m_patch.x, tileSide);
    const BinRun::Part rows = source.y.meeting(m_patch.y, tileSide);
    const BinMap across(source.x, m_patch.x);
    const BinMap upwards(source.y, m_patch.y);
    visitCounts(tile, [=, this](const auto* counts) {
        for (std::int64_t column = columns.low; column < columns.high; ++column) {
            std::int64_t* sums = &m_counts[across(column) * tileSide];
            for (std::int64_t row = rows.low; row < rows.high; ++row) {
                sums[upwards(row)] += counts[column * tileSide + row];
            }
        }
    });
}

void TileSum::addPositions(const Patch& source, std::span<const std::uint32_t> positions) {
    const auto add = [sums = m_counts.data(), across = BinMap(source.x, m_patch.x),
                      upwards = BinMap(source.y, m_patch.y)](std::uint32_t position) {
        ++sums[across(position >> positionBits) * tileSide + upwards(position & 0xffff)];
    };
    const PositionWindow window(source, m_patch);
    if (window.x.high - window.x.low == 1 << positionBits && window.y.high - window.y.low == 1 << positionBits) {
        std::ranges::for_each(positions, add);
        return;
    }
    constexpr std::size_t batchRows = 1024;
    std::array<std::uint32_t, batchRows + 16> places;
    for (std::size_t done = 0; done < positions.size(); done += batchRows) {
        const auto batch = positions.subspan(done, std::min(batchRows, positions.size() - done));
        for (const std::uint32_t place : std::span(places).first(window.find(batch, places.data()))) {
            add(batch[place]);
        }
    }
}

PackedTile TileSum::packed() const {
    const std::int64_t bits = std::accumulate(m_counts.begin(), m_counts.end(), std::int64_t{0}, std::bit_or<>());
    return bits == 0            ? PackedTile()
           : bits <= UINT8_MAX  ? packAs<std::uint8_t>(m_counts)
           : bits <= UINT16_MAX ? packAs<std::uint16_t>(m_counts)
           : bits <= UINT32_MAX ? packAs<std::uint32_t>(m_counts)
                                : packAs<std::int64_t>(m_counts);
}

} // namespace milliard
#endif
