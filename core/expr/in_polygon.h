#pragma once

#include "core/geometry/polygon.h"
#include "core/table/chunk.h"

namespace milliard {

/// Whether each point lies inside, and null where it lacks a coordinate. The chunks are float32 or float64.
Chunk testPoints(const Polygon& polygon, const Chunk& x, const Chunk& y, ChunkBuffer& output);

} // namespace milliard
