#include "core/sky/healpix.h"

#include <algorithm>
#include <array>
#include <bit>
#include <healpix_base.h>

namespace milliard::healpix {
namespace {

constexpr std::uint64_t faceSide = std::uint64_t{1} << finestOrder;
constexpr std::uint64_t faceCells = faceSide * faceSide;

/// A step of one radian on the sky moves a face's coordinates by at most this many of its sides. The steepest place is
/// the pole, with sqrt(6) / 2 * sqrt(1 + (2 / pi)^2) = 1.452.
constexpr double steepest = 1.46;

const Healpix_Base2& cellsOfOrder(int order) {
    static const std::vector<Healpix_Base2> all = [] {
        std::vector<Healpix_Base2> orders;
        for (int each = 0; each <= finestOrder; ++each) {
            orders.emplace_back(each, NEST);
        }
        return orders;
    }();
    return all[static_cast<std::size_t>(order)];
}

// A cell's number within its face has the bits of x in its even places, and those of y in its odd ones.

constexpr std::array<std::uint64_t, 6> combs{0x5555'5555'5555'5555, 0x3333'3333'3333'3333, 0x0f0f'0f0f'0f0f'0f0f,
                                             0x00ff'00ff'00ff'00ff, 0x0000'ffff'0000'ffff, 0xffff'ffff};

std::uint64_t spread(std::uint64_t bits) {
#pragma GCC unroll 5
    for (std::size_t step = 5; step-- > 0;) {
        bits = (bits | bits << (1U << step)) & combs[step];
    }
    return bits;
}

std::uint64_t evenBits(std::uint64_t bits) {
    bits &= combs[0];
#pragma GCC unroll 5
    for (std::size_t step = 0; step < 5; ++step) {
        bits = (bits | bits >> (1U << step)) & combs[step + 1];
    }
    return bits;
}

std::uint64_t xOf(std::uint64_t cell) {
    return evenBits(cell % faceCells);
}

std::uint64_t yOf(std::uint64_t cell) {
    return evenBits(cell % faceCells >> 1);
}

} // namespace

std::uint64_t cellOf(SkyPosition position) {
    const double longitude =
        std::abs(position.longitude) <= 360 ? position.longitude : std::fmod(position.longitude, 360);
    return static_cast<std::uint64_t>(
        cellsOfOrder(finestOrder).ang2pix({std::numbers::pi / 2 - position.latitude * degree, longitude * degree}));
}

Vector3 centreOf(std::uint64_t cell) {
    const vec3 centre = cellsOfOrder(finestOrder).pix2vec(static_cast<int64>(cell));
    return {centre.x, centre.y, centre.z};
}

SkyPosition centreOf(int order, std::int64_t cell) {
    const pointing centre = cellsOfOrder(order).pix2ang(cell);
    return {centre.phi / degree, 90 - centre.theta / degree};
}

std::int64_t nestedFromRing(int order, std::int64_t cell) {
    return cellsOfOrder(order).ring2nest(cell);
}

Point sheetPlaceOf(std::uint64_t cell) {
    const std::uint64_t face = cell / faceCells;
    const auto placeOf = [](std::uint64_t faces, std::uint64_t cells) {
        return (static_cast<double>(faces * faceSide + cells) + 0.5) / faceSide;
    };
    return {placeOf(face % 4, xOf(cell)), placeOf(face / 4, yOf(cell))};
}

std::uint64_t cellAt(Point place) {
    const auto x = static_cast<std::uint64_t>(place.x * faceSide);
    const auto y = static_cast<std::uint64_t>(place.y * faceSide);
    return (y / faceSide * 4 + x / faceSide) * faceCells + (spread(x % faceSide) | spread(y % faceSide) << 1);
}

Point sheetPlaceOf(const Vector3& direction) {
    const double angle = std::atan2(direction.y, direction.x) / (std::numbers::pi / 2);
    const double quarters = std::min(angle < 0 ? angle + 4 : angle, 4 - 1e-15);
    const auto onFace = [](double column, double row, double x, double y) {
        constexpr double last = 1 - 1e-15;
        return Point{column + std::clamp(x, 0.0, last), row + std::clamp(y, 0.0, last)};
    };
    if (std::abs(direction.z) > 2.0 / 3) {
        const double column = std::floor(quarters);
        const double fromPole = axialDistance(direction) * std::sqrt(3 / (1 + std::abs(direction.z)));
        const double east = (quarters - column) * fromPole;
        const double west = fromPole - east;
        return direction.z > 0 ? onFace(column, 0, 1 - west, 1 - east) : onFace(column, 2, east, west);
    }
    const double falling = quarters + 0.5 - 0.75 * direction.z;
    const double rising = quarters + 0.5 + 0.75 * direction.z;
    const double a = std::floor(falling);
    const double b = std::floor(rising);
    return onFace(std::fmod(std::min(a, b), 4), 1 + a - b, rising - b, 1 - (falling - a));
}

Vector3 directionAt(Point place) {
    const double column = std::floor(place.x);
    const double row = std::floor(place.y);
    const double x = place.x - column;
    const double y = place.y - row;
    // From 0 at the north pole to 4 at the south pole.
    const double ring = row + 2 - x - y;
    const double width = std::min({ring, 4 - ring, 1.0});
    const double longitude = (2 * column + (row == 1 ? 0 : 1) + (width > 0 ? (x - y) / width : 0)) * 45 * degree;
    const double belowPole = width < 1 ? width * width / 3 : 1 - std::abs(2 - ring) * 2 / 3;
    const double radius = std::sqrt(belowPole * (2 - belowPole));
    return {radius * std::cos(longitude), radius * std::sin(longitude), std::copysign(1 - belowPole, 2 - ring)};
}

std::vector<Cap> capsOver(const Box& box) {
    // A step of h along both of a face's axes goes at most 2.2 h radians, at the edge of a polar zone.
    constexpr double mostStretch = 2.25;
    constexpr double margin = 0.25 / faceSide;
    std::vector<Cap> caps;
    for (const double row : {0, 1, 2}) {
        for (const double column : {0, 1, 2, 3}) {
            const Interval x = box.x.clippedTo({column + margin, column + 1 - margin});
            const Interval y = box.y.clippedTo({row + margin, row + 1 - margin});
            if (!x.isEmpty() && !y.isEmpty()) {
                caps.push_back({directionAt({x.centre(), y.centre()}),
                                mostStretch * std::max(x.size(), y.size()) / 2 + 2 * finestRadius});
            }
        }
    }
    return caps;
}

std::vector<CellRange> coverCone(const Vector3& centre, double radius, int finerOrders) {
    // The library compares cosines, which cannot tell angles below this apart.
    constexpr double leastRadius = 1e-6;
    radius = std::max(radius, leastRadius);
    if (radius > 3) {
        return {{0, 12 * faceCells}};
    }
    const int order = std::clamp(static_cast<int>(-std::log2(radius)) + finerOrders, 0, 19);
    rangeset<int64> found;
    cellsOfOrder(order).query_disc_inclusive(pointing(vec3(centre.x, centre.y, centre.z)), radius + leastRadius / 10,
                                             found, 2);
    const int shift = 2 * (finestOrder - order);
    std::vector<CellRange> ranges(found.nranges());
    for (std::size_t index = 0; index < ranges.size(); ++index) {
        const auto place = static_cast<tdiff>(index);
        ranges[index] = {static_cast<std::uint64_t>(found.ivbegin(place)) << shift,
                         static_cast<std::uint64_t>(found.ivend(place)) << shift};
    }
    return ranges;
}

void Neighbourhood::moveTo(std::uint64_t cell, double radius) {
    m_cell = cell;
    m_radius = radius + 2 * finestRadius;
    const auto reach = static_cast<std::uint64_t>(std::min(steepest * radius, 1.0) * faceSide) + 2;
    if (std::min(xOf(cell), yOf(cell)) >= reach && std::max(xOf(cell), yOf(cell)) + reach < faceSide) {
        coverWithinFace(reach);
    } else {
        coverAnywhere(m_radius);
    }
}

void Neighbourhood::coverWithinFace(std::uint64_t reach) {
    m_reach = reach;
    m_ranges.clear();
    // At most two cells of this size lie across the neighbourhood.
    const auto shift = std::bit_width(2 * reach);
    const std::uint64_t face = m_cell - m_cell % faceCells;
    const std::uint64_t x = xOf(m_cell);
    const std::uint64_t y = yOf(m_cell);
    for (std::uint64_t row = (y - reach) >> shift; row <= (y + reach) >> shift; ++row) {
        for (std::uint64_t column = (x - reach) >> shift; column <= (x + reach) >> shift; ++column) {
            const std::uint64_t coarse = spread(column) | spread(row) << 1;
            m_ranges.push_back({face + (coarse << 2 * shift), face + ((coarse + 1) << 2 * shift)});
        }
    }
}

void Neighbourhood::coverAnywhere(double radius) {
    m_reach = 0;
    m_ranges = coverCone(centreOf(m_cell), radius, 0);
}

bool Neighbourhood::mayHold(std::uint64_t cell) const {
    if (m_reach == 0) {
        return length(centreOf(cell) - centreOf(m_cell)) <= m_radius;
    }
    return xOf(cell) - xOf(m_cell) + m_reach <= 2 * m_reach && yOf(cell) - yOf(m_cell) + m_reach <= 2 * m_reach;
}

} // namespace milliard::healpix
