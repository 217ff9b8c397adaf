#include "core/learn/tiles/tiled_points.h"

#include <algorithm>

namespace milliard::learn {

TiledPoints::TiledPoints(Points points) : m_dimensions(points.dimensions) {
    const std::size_t rows = points.size();
    m_strips.reserve((rows / tileRows + 1) * (m_dimensions + 1));
    for (std::size_t row = 0; row < rows; ++row) {
        add(points[row], 1);
    }
}

void TiledPoints::add(const float* point, float weight) {
    const std::size_t place = m_size++ % tileRows;
    if (place == 0) {
        m_strips.resize(m_strips.size() + m_dimensions + 1);
    }
    Strip<float>* strips = &m_strips.back() - m_dimensions;
    for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
        strips[axis][place] = point[axis];
    }
    strips[m_dimensions][place] = weight;
}

PointTile TiledPoints::tile(std::size_t number) const {
    const Strip<float>* strips = &m_strips[number * (m_dimensions + 1)];
    return {{strips, m_dimensions}, strips[m_dimensions], std::min(tileRows, m_size - number * tileRows)};
}

std::vector<double> TiledPoints::sum(std::size_t count, const Executor& executor, const Progress& progress,
                                     const Adder& add) const {
    constexpr std::size_t mostParts = 64;
    constexpr std::size_t fewestTiles = 32;
    constexpr std::size_t mostSums = std::size_t{1} << 24;
    const std::size_t parts = std::clamp<std::size_t>(std::min(tiles() / fewestTiles, mostSums / count), 1, mostParts);
    std::vector<std::vector<double>> sums(parts);
    executor.forEach(parts, [&](std::size_t part, std::size_t /*worker*/) {
        sums[part].resize(count);
        for (std::size_t number = tiles() * part / parts; number < tiles() * (part + 1) / parts; ++number) {
            progress.throwIfCancelled();
            add(tile(number), sums[part]);
        }
    });
    for (std::size_t part = 1; part < parts; ++part) {
        std::ranges::transform(sums[0], sums[part], sums[0].begin(), std::plus());
    }
    return std::move(sums[0]);
}

} // namespace milliard::learn
