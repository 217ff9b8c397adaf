#pragma once

#include "core/table/chunk.h"

namespace milliard::healpix {

// Here a finest cell is its column on the sheet, with its row in the upper 32 bits.

inline constexpr std::uint64_t offSky = ~std::uint64_t{0};

/// The cells that healpix::cellOf() gives, from two chunks of the same type of float, in degrees.
void locate(const Chunk& longitudes, const Chunk& latitudes, std::uint64_t* cells);

/// Their nested numbers at an order.
void number(std::span<const std::uint64_t> cells, int order, std::int64_t* numbers);

/// Their centres on the sheet, or null: across it for a `shift` of 0, and up it for 32.
void place(std::span<const std::uint64_t> cells, int shift, double* places);

} // namespace milliard::healpix
