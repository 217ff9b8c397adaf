#include "core/index/segment_sorter.h"

#include "core/expr/conversion.h"

#include <sys/mman.h>

#include <numeric>

namespace milliard {

/// In huge pages, since rows are written to many places in turn.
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
      m_placer(directory.tree), m_values{toFloat(plane.coordinates[0]), toFloat(plane.coordinates[1])},
      m_groups((directory.tree.buckets() + groupBuckets - 1) / groupBuckets) {
    directory.buckets.resize(directory.tree.buckets());
    directory.loose.resize(directory.tree.looseBuckets());
    while (m_workers.size() < executor.workers()) {
        m_workers.push_back({Frame(*plane.table), {}, directory.loose});
    }
    const auto rows = static_cast<std::size_t>(std::min(directory.segmentRows, plane.table->info.rows));
    m_pages = scratch<Record>(rows + m_workers.size() * m_groups * pageRecords);
    m_sorted = scratch<char>(rows * (sizeof(std::uint32_t) + sizeof(RowOffset)));
}

void SegmentSorter::place(RowRange segment, const Progress& progress) {
    m_pagesUsed = 0;
    for (Worker& worker : m_workers) {
        worker.piles.assign(m_groups, {});
    }
    const auto blockRows = static_cast<std::size_t>(m_shape.blockRows());
    m_executor.forEach(
        m_shape.blocksIn(static_cast<std::int64_t>(segment.count)), [&](std::size_t block, std::size_t number) {
            progress.throwIfCancelled();
            Worker& worker = m_workers[number];
            BlockWalk(m_filter, m_shape,
                      {segment.rowAt(block * blockRows), std::min(blockRows, segment.count - block * blockRows)})
                .run(worker.frame, [&](Frame& chosen) { take(chosen, segment.first, worker); });
        });
    for (const Worker& worker : m_workers) {
        for (std::size_t bucket = 0; bucket < worker.loose.size(); ++bucket) {
            m_directory.loose[bucket][0].merge(worker.loose[bucket][0]);
            m_directory.loose[bucket][1].merge(worker.loose[bucket][1]);
        }
    }
}

void SegmentSorter::take(Frame& chosen, std::int64_t segmentStart, Worker& worker) {
    std::array<Placement, maxChunkRows> placements;
    m_placer.place(chosen.evaluate(*m_values[0]), chosen.evaluate(*m_values[1]), placements, worker.loose);

    const std::size_t count = chosen.size();
    const std::int64_t first = chosen.rowAt(0);
    const bool areConsecutive = chosen.rowAt(count - 1) - first == static_cast<std::int64_t>(count) - 1;
    Pile* piles = worker.piles.data();
    for (std::size_t row = 0; row < count; ++row) {
        const auto [position, bucket] = placements[row];
        Pile& pile = piles[bucket / groupBuckets];
        if (pile.next == pile.pageEnd) [[unlikely]] {
            pile.next = pile.pages.emplace_back(m_pages.get() + m_pagesUsed++ * pageRecords);
            pile.pageEnd = pile.next + pageRecords;
        }
        const std::int64_t offset =
            (areConsecutive ? first + static_cast<std::int64_t>(row) : chosen.rowAt(row)) - segmentStart;
        __builtin_prefetch(pile.next + 16, 1);
        *pile.next++ = {position, static_cast<std::uint32_t>(bucket % groupBuckets * RowOffset::limit + offset)};
    }
}

template <class Visit>
void SegmentSorter::forEachPage(std::size_t group, const Visit& visit) const {
    for (const Worker& worker : m_workers) {
        const Pile& pile = worker.piles[group];
        for (const Record* page : pile.pages) {
            visit(std::span(page, page == pile.pages.back() ? pile.next : page + pageRecords));
        }
    }
}

void SegmentSorter::sortGroup(std::size_t group, std::uint32_t start, std::span<std::uint32_t> positions,
                              RowOffset* offsets) {
    std::array<std::uint32_t, groupBuckets> next{};
    forEachPage(group, [&next](std::span<const Record> records) {
        for (const Record& record : records) {
            __builtin_prefetch(&record + 128);
            ++next[record.offsetAndBucket / RowOffset::limit];
        }
    });
    std::exclusive_scan(next.begin(), next.end(), next.begin(), start);
    const std::array<std::uint32_t, groupBuckets> starts = next;
    forEachPage(group, [&next, to = positions.data(), offsets](std::span<const Record> records) {
        for (const Record record : records) {
            const std::uint32_t place = next[record.offsetAndBucket / RowOffset::limit]++;
            to[place] = record.position;
            offsets[place] = RowOffset::of(record.offsetAndBucket);
            __builtin_prefetch(to + place + 32, 1);
            __builtin_prefetch(offsets + place + 32, 1);
        }
    });

    const std::span<std::uint32_t> stored = std::span(m_directory.starts).last(m_directory.buckets.size() + 1);
    for (std::size_t index = 0, number = group * groupBuckets;
         index < groupBuckets && number < m_directory.buckets.size(); ++index, ++number) {
        const std::size_t count = next[index] - starts[index];
        Directory::Bucket& bucket = m_directory.buckets[number];
        stored[number] = starts[index];
        bucket.rows += static_cast<std::int64_t>(count);
        bucket.positionsChecksum += checksumOf(bytesOf(positions.subspan(starts[index], count)));
        bucket.offsetsChecksum += checksumOf(bytesOf(std::span(offsets + starts[index], count)));
    }
}

std::string_view SegmentSorter::sort() {
    std::vector<std::uint32_t> groupStarts;
    std::uint32_t rows = 0;
    for (std::size_t group = 0; group < m_groups; ++group) {
        groupStarts.push_back(rows);
        forEachPage(group, [&](std::span<const Record> records) { rows += records.size(); });
    }
    m_directory.starts.resize(m_directory.starts.size() + m_directory.buckets.size() + 1, rows);
    const std::span positions(reinterpret_cast<std::uint32_t*>(m_sorted.get()), rows);
    auto* offsets = reinterpret_cast<RowOffset*>(positions.data() + rows);
    m_executor.forEach(m_groups, [&](std::size_t group, std::size_t /*worker*/) {
        sortGroup(group, groupStarts[group], positions, offsets);
    });
    return {m_sorted.get(), rows * (sizeof(std::uint32_t) + sizeof(RowOffset))};
}

} // namespace milliard
