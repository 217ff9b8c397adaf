#pragma once

#include "core/sky/sky_polygon.h"

namespace milliard {

/// The sky about an outline, cut evenly in longitude and latitude, with the cells marked that lie wholly on one side of
/// it. It decides most positions without a sine.
class SkyStencil {
public:
    explicit SkyStencil(SkyPolygon polygon);

    static constexpr int bands = 256;
    static constexpr int columns = 2 * bands;

    const SkyPolygon& polygon() const { return m_polygon; }
    /// The longitudes and latitudes that the cells cover. What lies beyond is on the same side as the cells at the rim.
    const Box& field() const { return m_field; }
    /// Band by band. One more band, of boundary cells, is for whatever is off the sky.
    const Polygon::Cell* cells() const { return m_cells.data(); }

private:
    void markSquare(int column, int band, int side);

    SkyPolygon m_polygon;
    Box m_field;
    std::vector<Polygon::Cell> m_cells;
};

} // namespace milliard
