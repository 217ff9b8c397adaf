#pragma once

#include "core/demo/random.h"

#include <span>
#include <string_view>

namespace milliard::demo {

/// A star is worked out in these stages, and only as far as the columns need. Each stage draws its random numbers
/// after those before it, so stopping early changes nothing.
enum class Stage : std::uint8_t { Origin, Place, Magnitude, Everything };

/// One row in the making, in the units of its columns. The members are in the order of their stages.
struct Star {
    std::int64_t sourceId = 0;
    std::string_view component;
    Random random{0, 0};

    double l = 0;
    double b = 0;
    /// In kpc.
    double distance = 0;
    /// The optical depth of all the dust in this direction.
    double dustDepth = 0;

    double gMag = 0;
    double bpRp = 0;

    double ra = 0;
    double dec = 0;
    double parallax = 0;
    double pmra = 0;
    double pmdec = 0;
    double x = 0;
    double y = 0;
    double z = 0;
    double vx = 0;
    double vy = 0;
    double vz = 0;
    double energy = 0;
    double lz = 0;
};

/// Stars of one population. They take each step together, so that the processor can overlap their table look-ups.
using Stars = std::span<Star* const>;

} // namespace milliard::demo
