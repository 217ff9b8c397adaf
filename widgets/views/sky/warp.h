#pragma once

#include "widgets/drawing/density_scene.h"
#include "widgets/views/sky/sky_window.h"

#include <functional>

namespace milliard {

/// For each device pixel of a sky view, the square of some other plane that lies there. It projects only as many
/// pixels as it takes to interpolate the others to a fraction of one.
class Warp {
public:
    struct Square {
        std::int32_t x = nowhere;
        std::int32_t y = 0;
    };
    static constexpr std::int32_t nowhere = INT32_MIN;
    using Mapping = std::function<std::optional<Point>(const Vector3&)>;

    /// The plane's unit is a square, of which a pixel spans about `pixelSize`.
    void update(const SkyWindow& window, double pixelRatio, const Mapping& mapping, double pixelSize);
    /// With x slowest, and y upwards.
    std::span<const Square> squares() const { return m_squares; }

    /// `valueAt` gets only squares that are somewhere.
    template <class ValueAt>
    std::shared_ptr<const Cells> sampled(double origin, ValueAt valueAt) const {
        Cells cells{m_extent, m_size.width(), m_size.height(), origin, std::vector<float>(m_squares.size())};
        std::ranges::transform(m_squares, cells.values.begin(),
                               [&](Square square) { return square.x == nowhere ? Cells::absent : valueAt(square); });
        return std::make_shared<const Cells>(std::move(cells));
    }

private:
    Box m_extent;
    QSize m_size;
    std::vector<Square> m_squares;
};

} // namespace milliard
