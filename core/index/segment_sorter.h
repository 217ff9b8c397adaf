#pragma once

#include "core/index/index_file.h"
#include "core/index/plane.h"
#include "core/scan/progress.h"
#include "core/select/row_filter.h"

namespace milliard {

/// Sorts a plane's rows by bucket, one segment after another, in memory that it keeps between them. Writing to
/// thousands of places in turn would miss the caches, so rows go first to a group of buckets, and then to their own.
class SegmentSorter {
public:
    static constexpr std::size_t bytesPerRow = 15;

    /// Adds to `directory`, which has its tree and its segments' length.
    SegmentSorter(const Plane& plane, RowFilter filter, Directory& directory, ScanShape shape,
                  const Executor& executor);

    /// Reads the table.
    void place(RowRange segment, const Progress& progress);
    /// The segment as it goes into the file.
    std::string_view sort();

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };
    template <class T>
    using Scratch = std::unique_ptr<T[], Free>;

    struct Record {
        std::uint32_t position;
        /// The row's offset, under its bucket's place in the group.
        std::uint32_t offsetAndBucket;
    };

    /// One worker's records of one group.
    struct Pile {
        Record* next = nullptr;
        Record* pageEnd = nullptr;
        std::vector<Record*> pages;
    };

    struct Worker {
        Frame frame;
        std::vector<Pile> piles;
        std::vector<LooseExtents> loose;
    };

    static constexpr std::size_t groupBuckets = 128;
    /// Not a power of two, or the piles' ends would crowd into a few of the cache's sets.
    static constexpr std::size_t pageRecords = 4096 + 8;

    template <class T>
    static Scratch<T> scratch(std::size_t count);

    void take(Frame& chosen, std::int64_t segmentStart, Worker& worker);
    /// Calls `visit` with each run of a group's records.
    template <class Visit>
    void forEachPage(std::size_t group, const Visit& visit) const;
    void sortGroup(std::size_t group, std::uint32_t start, std::span<std::uint32_t> positions, RowOffset* offsets);

    const Plane& m_plane;
    RowFilter m_filter;
    Directory& m_directory;
    ScanShape m_shape;
    const Executor& m_executor;
    Placer m_placer;
    std::array<StepPtr, 2> m_values;

    std::size_t m_groups;
    std::vector<Worker> m_workers;
    Scratch<Record> m_pages;
    std::atomic<std::size_t> m_pagesUsed = 0;
    Scratch<char> m_sorted;
};

} // namespace milliard
