#pragma once

#include "core/analysis/order/entry_sorter.h"
#include "core/analysis/order/gather.h"

namespace milliard {

/// Rows of two tables side by side: the left one's is an entry's major, and the right one's its minor. Either may be
/// noRow. They are in the order of the left rows, and then of the right ones.
using Pairs = LargeArray<Entry>;

/// Which rows without a partner stay. `Unmatched` keeps those of the left table, and nothing else.
enum class Keep : std::uint8_t { Inner, Left, Right, Outer, Unmatched };

/// From pairs that all have both their rows.
Pairs kept(const Pairs& pairs, Keep keep, const ChosenRows& left, const ChosenRows& right, const Resources& resources,
           const Progress& progress);

/// The pairs at whose places `isWanted` holds. It is asked in order.
Pairs pairsWhere(const Pairs& pairs, const std::function<bool(std::size_t place)>& isWanted, const Resources& resources,
                 const Progress& progress);

/// Gets each side of some pairs ready to be read, on all workers.
void forEachBatch(const Pairs& pairs, const Table& left, const Table& right, const Resources& resources,
                  const Progress& progress,
                  const std::function<void(const Gather& left, const Gather& right, std::size_t first)>& visit);

/// Hands one worker's pairs to a sorter, many at a time.
class PairBuffer {
public:
    PairBuffer(EntrySorter& sorter, std::size_t worker, const Progress& progress)
        : m_sorter(sorter), m_worker(worker), m_progress(progress) {}

    void add(std::uint64_t left, std::uint64_t right) {
        m_pairs.push_back({right, left});
        if (m_pairs.size() == maxChunkRows) {
            flush();
        }
    }

    /// Must follow the last add().
    void flush() {
        m_progress.throwIfCancelled();
        m_sorter.add(m_pairs, m_worker);
        m_pairs.clear();
    }

private:
    EntrySorter& m_sorter;
    std::size_t m_worker;
    const Progress& m_progress;
    std::vector<Entry> m_pairs;
};

} // namespace milliard
