#include "core/analysis/order/entry_sorter.h"

#include "core/expr/vector_maths.h"

#include <algorithm>

#include <hwy/contrib/sort/vqsort.h>

namespace milliard {
namespace {

constexpr Entry beyondAll{UINT64_MAX, UINT64_MAX};

Entry after(std::uint64_t major) {
    return major == UINT64_MAX ? beyondAll : Entry{0, major + 1};
}

std::size_t rankIn(const LargeArray<Entry>& run, const Entry& entry) {
    return static_cast<std::size_t>(std::lower_bound(run.values().begin(), run.values().end(), entry) -
                                    run.values().begin());
}

} // namespace

void sortEntries(std::span<Entry> entries) {
    constexpr std::size_t fewestForVectors = 16;
    // Without vectors, as on some virtual machines, Highway aborts on keys of 128 bits.
    if (entries.size() < fewestForVectors || !maths::hasVectors()) {
        std::sort(entries.begin(), entries.end());
    } else if (!std::is_sorted(entries.begin(), entries.end())) {
        static thread_local const hwy::Sorter sorter;
        sorter(reinterpret_cast<hwy::uint128_t*>(entries.data()), entries.size(), hwy::SortAscending());
    }
}

void EntrySorter::add(std::span<const Entry> entries, std::size_t worker) {
    Filler& filler = m_fillers[worker];
    while (!entries.empty()) {
        if (filler.room.size() == 0) {
            // Runs start short, so that small work takes little memory.
            const std::size_t longest = std::max(
                m_resources.sizes.run / std::max<std::size_t>(m_resources.workers() / 4, 1), m_resources.sizes.slice);
            const std::size_t length = filler.runs.empty() ? 4096 : 4 * filler.runs.back().size();
            filler.room = LargeArray<Entry>(std::min(length, longest), m_resources.scratch, Scratch::Place::Memory);
        }
        const std::size_t taken = std::min(entries.size(), filler.room.size() - filler.count);
        filler.room.write(filler.count, entries.first(taken));
        entries = entries.subspan(taken);
        filler.count += taken;
        if (filler.count == filler.room.size()) {
            endRun(filler);
        }
    }
}

void EntrySorter::endRun(Filler& filler) const {
    const std::span<Entry> run = filler.room.writable().first(std::exchange(filler.count, 0));
    sortEntries(run);
    for (std::size_t index = sampleStride() - 1; index < run.size(); index += sampleStride()) {
        filler.samples.push_back(run[index]);
    }
    if (run.size() < filler.room.size() || run.size() < m_resources.sizes.slice ||
        m_resources.scratch.hasMemoryFor(run.size_bytes())) {
        filler.runs.emplace_back(std::exchange(filler.room, {})).truncate(run.size());
        return;
    }
    LargeArray<Entry>& spilled = filler.runs.emplace_back(run.size(), m_resources.scratch, Scratch::Place::Disk);
    spilled.write(0, run);
    spilled.seal();
    if (run.size() < m_resources.sizes.run / m_resources.workers()) {
        filler.room = {};
    }
}

void EntrySorter::finish(const Progress& progress) {
    m_resources.forEach(m_resources.workers(), progress, [this](std::size_t worker, std::size_t) {
        if (m_fillers[worker].count > 0) {
            endRun(m_fillers[worker]);
        }
    });
    std::vector<Entry> samples;
    m_fillers.forEach([&](Filler& filler) {
        samples.insert(samples.end(), filler.samples.begin(), filler.samples.end());
        for (LargeArray<Entry>& run : filler.runs) {
            m_size += m_runs.emplace_back(std::move(run)).size();
        }
        filler = {};
    });
    cutSlices(std::move(samples));
}

void EntrySorter::cutSlices(std::vector<Entry> samples) {
    sortEntries(samples);
    // With many runs, slices grow, so that each still takes some pages from each run.
    const std::size_t step = std::max(m_resources.sizes.slice / sampleStride(), 4 * m_runs.size());
    m_cuts = {Entry()};
    for (std::size_t index = step; index < samples.size(); index += step) {
        const std::uint64_t major = samples[index].major;
        if (index == step || samples[index - step].major != major) {
            m_cuts.push_back({0, major});
            continue;
        }
        if (m_crowds.empty() || m_crowds.back().major != major) {
            const std::size_t first = rankOf({0, major});
            m_crowds.push_back({major, first, rankOf(after(major)) - first});
            m_cuts.push_back(after(major));
        }
        m_cuts.push_back(samples[index]);
    }
    m_cuts.push_back(beyondAll);
    std::sort(m_cuts.begin(), m_cuts.end());
}

std::size_t EntrySorter::rankOf(const Entry& entry) const {
    std::size_t rank = 0;
    for (const LargeArray<Entry>& run : m_runs) {
        rank += rankIn(run, entry);
    }
    return rank;
}

void EntrySorter::forEachSlice(const Progress& progress,
                               const std::function<void(std::span<Entry>, std::size_t, std::size_t)>& visit) const {
    PerWorker<std::vector<Entry>> slices(m_resources);
    m_resources.forEach(m_cuts.size() - 1, progress, [&](std::size_t index, std::size_t worker) {
        std::vector<Entry>& slice = slices[worker];
        slice.clear();
        std::size_t first = 0;
        for (const LargeArray<Entry>& run : m_runs) {
            const std::size_t from = rankIn(run, m_cuts[index]);
            const std::span<const Entry> part = run.values().subspan(from, rankIn(run, m_cuts[index + 1]) - from);
            slice.insert(slice.end(), part.begin(), part.end());
            first += from;
        }
        if (!slice.empty()) {
            sortEntries(slice);
            visit(slice, first, worker);
        }
    });
}

LargeArray<Entry> EntrySorter::take(const Progress& progress) {
    finish(progress.part(0, 0.1));
    LargeArray<Entry> all = m_runs.size() == 1 ? m_runs[0] : LargeArray<Entry>(m_size, m_resources.scratch);
    if (m_runs.size() > 1) {
        forEachSlice(progress.part(0.1, 1),
                     [&](std::span<Entry> slice, std::size_t first, std::size_t) { all.write(first, slice); });
    }
    m_runs.clear();
    all.seal();
    return all;
}

} // namespace milliard
