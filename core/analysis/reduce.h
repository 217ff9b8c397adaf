#pragma once

#include "core/binning/moments.h"
#include "core/geometry/point.h"
#include "core/table/chunk.h"

namespace milliard {

struct Reduction {
    Moments moments;
    /// Empty without values.
    Interval range;
};

/// Of the values that are not null, in a chunk of float32 or float64.
Reduction reduce(const Chunk& values);

/// Reads every byte of the chunks, side by side, and does as little else as it can: the limit on any scan's speed.
std::uint64_t checksum(std::span<const Chunk> chunks);

} // namespace milliard
