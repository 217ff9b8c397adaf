#include "core/index/segment_sorter.h"

#include "core/expr/conversion.h"

#include <sys/mman.h>

#include <numeric>

namespace milliard {

/// In huge pages, since rows are written to thousands of places in turn.
template <class T>
SegmentSorter::Scratch<T> SegmentSorter::scratch(std::size_t count) {
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    const std::size_t bytes = (count * sizeof(T) / hugePage + 1) * hugePage;
    Scratch<T> memory(static_cast<T*>(std::aligned_alloc(hugePage, bytes)));
    if (!memory) {
        throw std::bad_alloc();
    }
    ::madvise(memory.get(), bytes, MADV_HUGEPAGE);
    return memory;
}

SegmentSorter::SegmentSorter(const Plane& plane, RowFilter filter, Directory& directory, ScanShape shape,
                             const Executor& executor)
    : m_plane(plane), m_filter(std::move(filter)), m_directory(directory), m_shape(shape), m_executor(executor),
      m_placer(directory.tree), m_values{toFloat64(plane.coordinates[0]), toFloat64(plane.coordinates[1])},
      m_slices(2 * executor.workers()) {
    const auto rows = static_cast<std::size_t>(std::min(directory.segmentRows, plane.table->info.rows));
    m_buckets = scratch<std::uint16_t>(rows);
    m_positions = scratch<std::uint32_t>(rows);
    m_offsets = scratch<std::uint32_t>(rows);
    m_sorted = scratch<char>(rows * (sizeof(std::uint32_t) + sizeof(RowOffset)));
    directory.buckets.resize(directory.tree.buckets());
    directory.loose.resize(directory.tree.looseBuckets());
}

void SegmentSorter::place(RowRange segment, const Progress& progress) {
    const auto blocks = static_cast<std::size_t>(m_shape.blocksIn(static_cast<std::int64_t>(segment.count)));
    const auto startOf = [&](std::size_t slice) {
        return std::min(blocks * slice / m_slices.size() * m_shape.blockRows(), segment.count);
    };
    m_executor.forEach(m_slices.size(), [&](std::size_t index, std::size_t /*worker*/) {
        m_slices[index] = {startOf(index), 0, std::vector<std::uint32_t>(m_directory.buckets.size()),
                           m_directory.loose};
        placeSlice(m_slices[index], {segment.rowAt(startOf(index)), startOf(index + 1) - startOf(index)}, segment.first,
                   progress);
    });
    for (const Slice& slice : m_slices) {
        for (std::size_t bucket = 0; bucket < slice.loose.size(); ++bucket) {
            m_directory.loose[bucket][0].merge(slice.loose[bucket][0]);
            m_directory.loose[bucket][1].merge(slice.loose[bucket][1]);
        }
    }
}

void SegmentSorter::placeSlice(Slice& slice, RowRange rows, std::int64_t segmentStart, const Progress& progress) {
    const auto take = [&](Frame& chosen) {
        const std::size_t first = slice.first + slice.count;
        const std::size_t count = chosen.size();
        m_placer.place(chosen.evaluate(*m_values[0]).values<double>(), chosen.evaluate(*m_values[1]).values<double>(),
                       &m_buckets[first], &m_positions[first], slice.loose);
        for (const std::uint16_t bucket : std::span(&m_buckets[first], count)) {
            ++slice.tally[bucket];
        }
        const std::span<std::uint32_t> offsets(&m_offsets[first], count);
        if (chosen.rowAt(count - 1) - chosen.rowAt(0) == std::ssize(offsets) - 1) {
            std::iota(offsets.begin(), offsets.end(), static_cast<std::uint32_t>(chosen.rowAt(0) - segmentStart));
        } else {
            for (std::size_t row = 0; row < count; ++row) {
                offsets[row] = static_cast<std::uint32_t>(chosen.rowAt(row) - segmentStart);
            }
        }
        slice.count += count;
    };
    Frame frame(*m_plane.table);
    const auto blockRows = static_cast<std::size_t>(m_shape.blockRows());
    for (std::size_t done = 0; done < rows.count; done += blockRows) {
        progress.throwIfCancelled();
        BlockWalk(m_filter, m_shape, {rows.rowAt(done), std::min(blockRows, rows.count - done)}).run(frame, take);
    }
}

std::uint32_t SegmentSorter::assignPlaces() {
    std::uint32_t next = 0;
    for (std::size_t bucket = 0; bucket < m_directory.buckets.size(); ++bucket) {
        m_directory.starts.push_back(next);
        for (Slice& slice : m_slices) {
            next += std::exchange(slice.tally[bucket], next);
        }
        m_directory.buckets[bucket].rows += next - m_directory.starts.back();
    }
    return m_directory.starts.emplace_back(next);
}

std::string_view SegmentSorter::sort() {
    const std::size_t rows = assignPlaces();
    const std::span positions(reinterpret_cast<std::uint32_t*>(m_sorted.get()), rows);
    const std::span offsets(reinterpret_cast<RowOffset*>(positions.data() + rows), rows);
    m_executor.forEach(m_slices.size(), [&](std::size_t index, std::size_t /*worker*/) {
        // Local copies, since a store of bytes might otherwise change any of them.
        Slice& slice = m_slices[index];
        const std::span<const std::uint16_t> buckets(m_buckets.get() + slice.first, slice.count);
        const std::uint32_t* unsortedPositions = m_positions.get() + slice.first;
        const std::uint32_t* unsortedOffsets = m_offsets.get() + slice.first;
        std::uint32_t* next = slice.tally.data();
        std::uint32_t* sortedPositions = positions.data();
        RowOffset* sortedOffsets = offsets.data();
        constexpr std::size_t ahead = 24;
        for (std::size_t row = 0; row < buckets.size(); ++row) {
            const std::uint32_t later = next[buckets[std::min(row + ahead, buckets.size() - 1)]];
            __builtin_prefetch(sortedPositions + later, 1);
            __builtin_prefetch(sortedOffsets + later, 1);
            const std::uint32_t place = next[buckets[row]]++;
            sortedPositions[place] = unsortedPositions[row];
            sortedOffsets[place] = RowOffset::of(unsortedOffsets[row]);
        }
    });

    const std::span<const std::uint32_t> starts = std::span(m_directory.starts).last(m_directory.buckets.size() + 1);
    m_executor.forEach(m_directory.buckets.size(), [&](std::size_t bucket, std::size_t /*worker*/) {
        const std::size_t count = starts[bucket + 1] - starts[bucket];
        m_directory.buckets[bucket].positionsChecksum += checksumOf(bytesOf(positions.subspan(starts[bucket], count)));
        m_directory.buckets[bucket].offsetsChecksum += checksumOf(bytesOf(offsets.subspan(starts[bucket], count)));
    });
    return {m_sorted.get(), positions.size_bytes() + offsets.size_bytes()};
}

} // namespace milliard
