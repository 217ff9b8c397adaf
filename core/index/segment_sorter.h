#pragma once

#include "core/index/index_file.h"
#include "core/index/plane.h"
#include "core/scan/progress.h"
#include "core/select/row_filter.h"

namespace milliard {

/// Sorts a plane's rows by bucket, one segment after another, in memory that it keeps between them.
class SegmentSorter {
public:
    static constexpr std::size_t bytesPerRow = 17;

    /// Adds to `directory`, which has its tree and its segments' length.
    SegmentSorter(const Plane& plane, RowFilter filter, Directory& directory, ScanShape shape,
                  const Executor& executor);

    /// Reads the table. The bytes of the segment before are still there meanwhile.
    void place(RowRange segment, const Progress& progress);
    /// The segment as it goes into the file.
    std::string_view sort();

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };
    template <class T>
    using Scratch = std::unique_ptr<T[], Free>;

    /// A run of blocks, which one worker places and later moves.
    struct Slice {
        /// In the scratch arrays.
        std::size_t first = 0;
        std::size_t count = 0;
        /// For each bucket: at first its rows, and then where the next one goes.
        std::vector<std::uint32_t> tally;
        std::vector<LooseExtents> loose;
    };

    template <class T>
    static Scratch<T> scratch(std::size_t count);

    void placeSlice(Slice& slice, RowRange rows, std::int64_t segmentStart, const Progress& progress);
    std::uint32_t assignPlaces();

    const Plane& m_plane;
    RowFilter m_filter;
    Directory& m_directory;
    ScanShape m_shape;
    const Executor& m_executor;
    Placer m_placer;
    std::array<StepPtr, 2> m_values;

    std::vector<Slice> m_slices;
    Scratch<std::uint16_t> m_buckets;
    Scratch<std::uint32_t> m_positions;
    Scratch<std::uint32_t> m_offsets;
    Scratch<char> m_sorted;
};

} // namespace milliard
