#pragma once

#include "core/learn/points.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"

#include <array>
#include <vector>

namespace milliard::learn {

inline constexpr std::size_t tileRows = 128;

/// One value for each point of a tile.
template <class T>
struct alignas(64) Strip : std::array<T, tileRows> {};

/// A few points, by coordinate, so that a vector holds one coordinate of many. Spare places have no weight.
struct PointTile {
    std::span<const Strip<float>> coordinates;
    const Strip<float>& weights;
    std::size_t size = 0;
};

/// A copy of points, with weights, in tiles.
class TiledPoints {
public:
    explicit TiledPoints(std::size_t dimensions) : m_dimensions(dimensions) {}
    /// Each weighs 1.
    explicit TiledPoints(Points points);

    void add(const float* point, float weight);

    std::size_t size() const { return m_size; }
    std::size_t dimensions() const { return m_dimensions; }
    std::size_t tiles() const { return (m_size + tileRows - 1) / tileRows; }
    PointTile tile(std::size_t number) const;

    using Adder = std::function<void(const PointTile& tile, std::span<double> sums)>;

    /// The `count` sums that `add` makes over all tiles. Not even their rounding depends on the number of threads.
    std::vector<double> sum(std::size_t count, const Executor& executor, const Progress& progress,
                            const Adder& add) const;

private:
    std::size_t m_dimensions;
    std::size_t m_size = 0;
    /// Each tile's coordinates, and then its weights.
    std::vector<Strip<float>> m_strips;
};

} // namespace milliard::learn
