#pragma once

#include "core/sky/sphere.h"

#include <cstddef>

/// The coarse cells of the galactic sky by which rows are sorted: sectors of 15° in longitude, each cut into bands
/// that narrow towards the plane, where the stars are. A cell's number is `sector * bands + band`.
namespace milliard::demo::sky_cells {

inline constexpr std::size_t sectors = 24;
inline constexpr std::size_t bands = 12;
inline constexpr std::size_t count = sectors * bands;

/// The sine of the latitude at a place measured in bands, from 0 at the south pole to `bands` at the north pole.
double sineOfLatitude(double band);

std::size_t containing(SkyPosition galactic);

} // namespace milliard::demo::sky_cells
