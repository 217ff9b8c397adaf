#pragma once

#include "core/binning/ruler.h"
#include "core/table/chunk.h"

namespace milliard {

/// A row of a chunk that fell inside a grid. Rows that did not are left out, so a zoomed view has less to do.
struct Hit {
    std::uint32_t cell;
    std::uint32_t row;
};

/// One axis's values in a chunk, as float32 or float64.
struct Coordinates {
    const Ruler* ruler = nullptr;
    Chunk values;
};

class HitSink {
public:
    virtual ~HitSink() = default;
    virtual void add(std::span<const Hit> hits) = 0;
};

struct Tally {
    std::int64_t inside = 0;
    std::int64_t null = 0;
};

/// Finds the cell of each row, with x slowest. `y.ruler` is null for one axis alone. Hits go to `sink` in small
/// batches, so that adding them up overlaps with fetching the next rows from memory.
Tally locate(const Coordinates& x, const Coordinates& y, HitSink& sink);

/// Each value's bin number; minus infinity outside, and NaN for null. Sums and multiples keep both marks.
void numberBins(const Coordinates& x, double* numbers);

} // namespace milliard
