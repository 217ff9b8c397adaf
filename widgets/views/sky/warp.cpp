#include "widgets/views/sky/warp.h"

#include <array>

namespace milliard {
namespace {

/// Of a block of pixels: its first one's place, and those of the blocks above it, right of it, and both.
using Corners = std::array<Point, 4>;

Point between(Point a, Point b, double share) {
    return {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

struct Filler {
    const SkyChart& chart;
    const Warp::Mapping& mapping;
    Box extent;
    QSize size;
    double tolerance;
    std::span<Warp::Square> squares;

    Point pointAt(int x, int y) const {
        return {extent.x.at((x + 0.5) / size.width()), extent.y.at((y + 0.5) / size.height())};
    }

    /// NaN where there is none.
    Point placeAt(int x, int y) const {
        constexpr double furthest = 2e9;
        const std::optional<Vector3> direction = chart.directionAt(pointAt(x, y));
        const std::optional<Point> place = direction ? mapping(*direction) : std::nullopt;
        return place && std::abs(place->x) < furthest && std::abs(place->y) < furthest ? *place : Point{NAN, NAN};
    }

    bool meetsSky(int x, int y, int side) const {
        const Point low = pointAt(x, y);
        const Point high = pointAt(x + side, y + side);
        return chart.directionAt({std::clamp(0.0, low.x, high.x), std::clamp(0.0, low.y, high.y)}).has_value();
    }

    void interpolate(int x, int y, int side, const Corners& corners) const {
        for (int column = 0; column < std::min(side, size.width() - x); ++column) {
            const Point bottom = between(corners[0], corners[2], static_cast<double>(column) / side);
            const Point top = between(corners[1], corners[3], static_cast<double>(column) / side);
            const Point step{(top.x - bottom.x) / side, (top.y - bottom.y) / side};
            const std::size_t first = static_cast<std::size_t>(x + column) * size.height() + y;
            for (int row = 0; row < std::min(side, size.height() - y); ++row) {
                squares[first + row] = {static_cast<std::int32_t>(bottom.x + row * step.x),
                                        static_cast<std::int32_t>(bottom.y + row * step.y)};
            }
        }
    }

    void split(int x, int y, int side, const Corners& corners) const {
        if (x >= size.width() || y >= size.height()) {
            return;
        }
        if (side == 1) {
            if (!std::isnan(corners[0].x)) {
                interpolate(x, y, 1, {corners[0], corners[0], corners[0], corners[0]});
            }
            return;
        }
        if (std::isnan(corners[0].x) && !meetsSky(x, y, side)) {
            return;
        }
        const int half = side / 2;
        const Point left = placeAt(x, y + half);
        const Point right = placeAt(x + side, y + half);
        const Point bottom = placeAt(x + half, y);
        const Point top = placeAt(x + half, y + side);
        const Point middle = placeAt(x + half, y + half);
        const auto liesBetween = [this](Point point, Point a, Point b) {
            return std::abs((a.x + b.x) / 2 - point.x) + std::abs((a.y + b.y) / 2 - point.y) < tolerance;
        };
        const bool isSmooth = liesBetween(left, corners[0], corners[1]) && liesBetween(right, corners[2], corners[3]) &&
                              liesBetween(bottom, corners[0], corners[2]) && liesBetween(top, corners[1], corners[3]) &&
                              liesBetween(middle, left, right);
        const auto next = isSmooth ? &Filler::interpolate : &Filler::split;
        (this->*next)(x, y, half, {corners[0], left, bottom, middle});
        (this->*next)(x, y + half, half, {left, corners[1], middle, top});
        (this->*next)(x + half, y, half, {bottom, middle, corners[2], right});
        (this->*next)(x + half, y + half, half, {middle, top, right, corners[3]});
    }
};

} // namespace

void Warp::update(const SkyWindow& window, double pixelRatio, const Mapping& mapping, double pixelSize) {
    m_extent = window.projection.viewport();
    m_size = DensityScene{window.projection}.deviceArea(pixelRatio).size();
    m_squares.assign(static_cast<std::size_t>(m_size.width()) * m_size.height(), {});
    const Filler filler{window.chart, mapping, m_extent, m_size, 0.4 * pixelSize, m_squares};
    constexpr int side = 32;
    for (int x = 0; x < m_size.width(); x += side) {
        for (int y = 0; y < m_size.height(); y += side) {
            filler.split(x, y, side,
                         {filler.placeAt(x, y), filler.placeAt(x, y + side), filler.placeAt(x + side, y),
                          filler.placeAt(x + side, y + side)});
        }
    }
}

} // namespace milliard
