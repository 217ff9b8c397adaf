#pragma once

#include "core/binning/ruler.h"
#include "core/table/chunk.h"

#include <array>
#include <optional>

namespace milliard {

/// Where nearly all rows are inside a grid, it is cheaper to send the others to a few cells after its last one than to
/// leave them out. Whatever counts or has a Footprint must have these.
inline constexpr std::size_t spareCells = 16;

/// How many cells lie between one x bin's first and the next one's. With a power of two, a band of dense cells such as
/// the Galaxy's plane would crowd into a few of the cache's sets. It is always odd.
constexpr std::uint32_t pitchFor(std::uint32_t yCount) {
    return yCount % 64 == 0 ? yCount + 5 : yCount | 1;
}

/// Rows of a chunk that fell inside a grid. Where many did not, they are left out, so a zoomed view has less to do.
struct Hits {
    std::size_t count = 0;
    const std::uint32_t* cells = nullptr;
    const std::uint32_t* rows = nullptr;
};

/// One axis's values in a chunk, as float32 or float64.
struct Coordinates {
    const Ruler* ruler = nullptr;
    Chunk values;
};

/// The memory that adding a hit will touch, so that it can be fetched beforehand.
struct Footprint {
    /// Null if they are so few that they stay in the cache.
    const void* cells = nullptr;
    std::size_t bytesPerCell = 0;
    /// Each has eight bytes for each row. They may be the same.
    std::array<const void*, 2> values{};
};

class HitSink {
public:
    virtual ~HitSink() = default;
    virtual void add(const Hits& hits) = 0;
    virtual std::optional<Footprint> footprint() const { return std::nullopt; }
};

/// Counts in bytes, so that a megapixel grid stays in the cache, and carries every 256th row to a wider array.
struct ByteCounts {
    std::uint8_t* low = nullptr;
    std::uint32_t* carried = nullptr;

    void add(std::uint32_t cell) const {
        if (++low[cell] == 0) [[unlikely]] {
            ++carried[cell];
        }
    }
};

struct Tally {
    std::int64_t inside = 0;
    std::int64_t null = 0;
};

/// Finds the cell of each row: its x bin times the pitch, plus its y bin. `y.ruler` is null for one axis alone. Hits go
/// to `sink` in small batches, so that adding them up overlaps with fetching the next rows from memory.
Tally locate(const Coordinates& x, const Coordinates& y, HitSink& sink);

/// The same for plain counts, which it adds within the loop that locates the next batch.
Tally locate(const Coordinates& x, const Coordinates& y, ByteCounts counts);

/// Each value's bin number; minus infinity outside, and NaN for null. Sums and multiples keep both marks.
void numberBins(const Coordinates& x, double* numbers);

} // namespace milliard
