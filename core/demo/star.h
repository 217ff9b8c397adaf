#pragma once

#include "core/demo/population.h"

namespace milliard::demo {

/// A star is worked out in these stages, and only as far as the columns need. Each stage draws its random numbers
/// after those before it, so stopping early changes nothing.
enum class Stage : std::uint8_t { Origin, Place, Magnitude, Everything };

/// One row, in the units of its columns.
struct Star {
    std::int64_t sourceId = 0;
    std::string_view component;

    double l = 0;
    double b = 0;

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

/// Draws a star of `population` and observes it, filling in the stages after Origin up to `last`.
void observe(Star& star, const Population& population, CellChoice cell, Stage last, Random& random);

} // namespace milliard::demo
