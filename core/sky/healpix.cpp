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
        cellsOfOrder(finestOrder).ang2pix({(90 - position.latitude) * degree, longitude * degree}));
}

Vector3 centreOf(std::uint64_t cell) {
    const vec3 centre = cellsOfOrder(finestOrder).pix2vec(static_cast<int64>(cell));
    return {centre.x, centre.y, centre.z};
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
