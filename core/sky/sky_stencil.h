#pragma once

#include "core/sky/sky_polygon.h"

#include <cmath>

namespace milliard {

/// The sky cut evenly in longitude and latitude, with the cells marked that lie wholly on one side of an outline. It
/// decides most positions without a sine.
class SkyStencil {
public:
    explicit SkyStencil(const SkyPolygon& polygon);

    /// Of a position's cell. It has no branches.
    template <class T>
    static int placeOf(T longitude, T latitude) {
        const bool isPlain = std::abs(longitude) <= 360 && std::abs(latitude) <= 90;
        const auto column = static_cast<int>(((isPlain ? longitude : 0) + 360) * static_cast<T>(1 / cellDegrees));
        const auto band = static_cast<int>(((isPlain ? latitude : 0) + 90) * static_cast<T>(1 / cellDegrees));
        return (isPlain ? band : bands) * columns + (column & (columns - 1));
    }

    /// By place. One more band, of boundary cells, takes the north pole and whatever is off the sky.
    const Polygon::Cell* cells() const { return m_cells.data(); }

private:
    static constexpr int bands = 256;
    static constexpr int columns = 2 * bands;
    static constexpr double cellDegrees = 180.0 / bands;

    void markSquare(const SkyPolygon& polygon, int column, int band, int side);

    std::vector<Polygon::Cell> m_cells;
};

} // namespace milliard
