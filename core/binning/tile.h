#pragma once

#include "core/geometry/point.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace milliard {

inline constexpr int tileBits = 8;
inline constexpr std::int64_t tileSide = 1 << tileBits;
/// A position is the number of a bin on each axis: x in the upper half of 32 bits, and y in the lower.
inline constexpr int positionBits = 16;

/// Lattice bins of one level, from one bin on.
struct BinRun {
    int level = 0;
    std::int64_t first = 0;

    /// Which of these bins, among the first `count`, meet a tile that starts at `tile`. From low, up to high.
    struct Part {
        std::int64_t low;
        std::int64_t high;
    };
    Part meeting(const BinRun& tile, std::int64_t count) const;

    /// Counted from `first`, and far outside for a coordinate that is.
    std::int64_t binOf(double coordinate) const;
};

/// Where a square of bins starts.
struct Patch {
    BinRun x;
    BinRun y;

    bool isAsFineAs(const Patch& other) const { return x.level <= other.x.level && y.level <= other.y.level; }
};

/// A tile's counts, x slowest, in the narrowest type that holds them; no bytes at all if it is empty. It is aligned.
using PackedTile = std::string;

template <class Visit>
void visitCounts(std::string_view tile, const Visit& visit) {
    const auto visitAs = [&]<class Count>(Count) {
        if (tile.size() == tileSide * tileSide * sizeof(Count)) {
            visit(reinterpret_cast<const Count*>(tile.data()));
        }
    };
    visitAs(std::uint8_t{});
    visitAs(std::uint16_t{});
    visitAs(std::uint32_t{});
    visitAs(std::int64_t{});
}

/// Adds up a tile from whatever lies on the same lattice, in bins that are at least as fine. What falls outside is
/// left.
class TileSum {
public:
    void start(const Patch& patch);
    const Patch& patch() const { return m_patch; }

    void addTile(const Patch& source, std::string_view tile);
    void addPositions(const Patch& source, std::span<const std::uint32_t> positions);
    void addCell(std::int64_t x, std::int64_t y, std::int64_t rows) {
        if (x >= 0 && x < tileSide && y >= 0 && y < tileSide) {
            m_counts[x * tileSide + y] += rows;
        }
    }

    PackedTile packed() const;

private:
    Patch m_patch;
    std::vector<std::int64_t> m_counts;
};

/// The positions whose bins lie in a rectangle.
struct PositionWindow {
    BinRun::Part x;
    BinRun::Part y;

    PositionWindow(const Patch& source, const Patch& tile)
        : x(source.x.meeting(tile.x, 1 << positionBits)), y(source.y.meeting(tile.y, 1 << positionBits)) {}

    bool isEmpty() const { return x.low >= x.high || y.low >= y.high; }

    /// Writes the places of those among `positions`, and returns their number. `places` needs room for all, and 16
    /// more.
    std::size_t find(std::span<const std::uint32_t> positions, std::uint32_t* places) const;
};

} // namespace milliard
