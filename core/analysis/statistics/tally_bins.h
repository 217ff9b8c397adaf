#pragma once

#include "core/geometry/point.h"
#include "core/table/chunk.h"

#include <array>
#include <cmath>

namespace milliard {

/// The bins of a tally, which suit any distribution whose middle half is about the core. With d the distance from the
/// core's centre in half widths, a bin is the sign and the leading bits of the float32 1 + d. So 64 even bins span the
/// core, and each doubling of the distance has 32 more. The outermost have no end.
struct TallyBins {
    static constexpr std::size_t count = 510;

    static bool suits(Interval core) {
        return std::isfinite(core.low) && std::isfinite(core.high) && core.low < core.high;
    }
    explicit TallyBins(Interval core);

    /// Where a bin starts, to the precision of a float32. Those of the first and of one past the last mean nothing.
    double edge(std::size_t bin) const;

    double centre;
    /// One over the half width.
    double scale;
};

/// The counts of one column, for the rows that are not flagged and for those that are.
class TallyCells {
public:
    /// The nulls follow each side's bins.
    static constexpr std::size_t ofSide = 512;
    static constexpr std::size_t count = 2 * ofSide;

    std::int64_t at(bool isFlagged, std::size_t bin) const {
        const std::size_t cell = (isFlagged ? ofSide : 0) + bin;
        return m_recent[cell] + m_earlier[cell];
    }

private:
    friend class Tallier;

    /// Narrow, since those of hundreds of columns leave the cache between two chunks.
    alignas(64) std::array<std::uint32_t, count> m_recent{};
    std::size_t m_recentRows = 0;
    std::array<std::int64_t, count> m_earlier{};
};

/// One thread's means to count the values of some rows in such bins, column after column.
class Tallier {
public:
    /// Rows take turns among so many copies of the counts, since increments of one cell wait on each other.
    static constexpr std::size_t copyCount = 4;

    /// For at most 65,535 rows. `flags` is a chunk of bools, or empty. Returns how many are true.
    std::int64_t startRows(std::size_t rows, const Chunk& flags);
    /// Of float32 or float64. `upcoming` starts where as many values will be read next.
    void add(const TallyBins& bins, const Chunk& values, const Chunk& upcoming, TallyCells& cells);

private:
    /// Zero between calls.
    alignas(64) std::array<std::uint16_t, copyCount * TallyCells::count> m_copies{};
    /// A bit for each row.
    std::vector<std::uint64_t> m_flags;
};

} // namespace milliard
