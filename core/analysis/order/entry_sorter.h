#pragma once

#include "core/analysis/resources.h"

namespace milliard {

/// A 128-bit number, by which rows, pairs and values are all sorted.
struct alignas(16) Entry {
    std::uint64_t minor = 0;
    std::uint64_t major = 0;

    friend bool operator<(const Entry& a, const Entry& b) {
        return std::tie(a.major, a.minor) < std::tie(b.major, b.minor);
    }
};

void sortEntries(std::span<Entry> entries);

/// Sorts any number of entries within a memory budget. Workers sort runs as the entries come; then each slice of the
/// whole order is collected from all runs and sorted again, which with SIMD is quicker than merging them.
class EntrySorter {
public:
    explicit EntrySorter(const Resources& resources) : m_resources(resources), m_fillers(resources) {}

    void add(std::span<const Entry> entries, std::size_t worker);
    /// Must follow the last add().
    void finish(const Progress& progress);

    std::size_t size() const { return m_size; }

    /// Entries of one major, too many for a slice. They share none with others, and no other major spans two slices.
    struct Crowd {
        std::uint64_t major;
        std::size_t first;
        std::size_t count;
    };
    const std::vector<Crowd>& crowds() const { return m_crowds; }

    /// On all workers, in no order. `first` is the slice's place in the whole. No slice is empty.
    void
    forEachSlice(const Progress& progress,
                 const std::function<void(std::span<Entry> slice, std::size_t first, std::size_t worker)>& visit) const;

    /// Finishes, and gives all entries in order.
    LargeArray<Entry> take(const Progress& progress);

private:
    struct Filler {
        LargeArray<Entry> room;
        std::size_t count = 0;
        std::vector<LargeArray<Entry>> runs;
        std::vector<Entry> samples;
    };

    std::size_t sampleStride() const { return std::max<std::size_t>(m_resources.sizes.slice / 256, 1); }
    void endRun(Filler& filler) const;
    void cutSlices(std::vector<Entry> samples);
    std::size_t rankOf(const Entry& entry) const;

    const Resources& m_resources;
    PerWorker<Filler> m_fillers;
    std::vector<LargeArray<Entry>> m_runs;
    std::size_t m_size = 0;
    /// The least entry that each slice may have. No entry has all its bits set, and that is the last.
    std::vector<Entry> m_cuts;
    std::vector<Crowd> m_crowds;
};

} // namespace milliard
