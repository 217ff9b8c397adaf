#pragma once

#include "core/sky/sky_stencil.h"
#include "core/table/chunk.h"

namespace milliard {

/// Whether each position lies inside, and null where it is off the sky. The chunks are both float32 or both float64.
Chunk testPositions(const SkyStencil& stencil, const Chunk& longitudes, const Chunk& latitudes, ChunkBuffer& output);

} // namespace milliard
