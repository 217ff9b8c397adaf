#include "core/analysis/statistics/cell_ranks.h"

#include "core/analysis/order/order_words.h"
#include "core/analysis/order/word_selection.h"
#include "core/analysis/statistics/quantiles.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace milliard {
namespace {

double quantileOf(std::span<const Entry> sorted, double share) {
    const QuantilePlace place(share, sorted.size());
    return place.between(doubleOf(sorted[place.lowRank].minor), doubleOf(sorted[place.highRank].minor));
}

/// The `rank + 1` values nearest to the centre lie side by side, so their start can be found by bisection.
double distanceOfRank(std::span<const Entry> sorted, double centre, std::size_t rank) {
    const auto at = [&](std::size_t index) { return doubleOf(sorted[index].minor); };
    std::size_t low = 0;
    for (std::size_t high = sorted.size() - rank - 1; low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (centre - at(middle) > at(middle + rank + 1) - centre) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return std::max(centre - at(low), at(low + rank) - centre);
}

double madOf(std::span<const Entry> sorted) {
    const double median = quantileOf(sorted, 0.5);
    const QuantilePlace place(0.5, sorted.size());
    return std::isfinite(median) ? place.between(distanceOfRank(sorted, median, place.lowRank),
                                                 distanceOfRank(sorted, median, place.highRank))
                                 : nullNumber;
}

/// Sorts everything, by cell and then by value.
class ManyCells : public CellRanks {
public:
    ManyCells(std::size_t cells, const Resources& resources) : m_cells(cells), m_sorter(resources) {}

    void add(std::span<const Entry> entries, std::size_t worker) override { m_sorter.add(entries, worker); }

    std::vector<std::vector<double>> finish(std::span<const Share> shares, const Progress& progress) override {
        const LargeArray<Entry> sorted = m_sorter.take(progress);
        std::vector found(shares.size(), std::vector(m_cells, nullNumber));
        for (std::span<const Entry> rest = sorted.values(); !rest.empty();) {
            std::size_t bound = 1;
            while (bound < rest.size() && rest[bound].major == rest[0].major) {
                bound *= 2;
            }
            const std::span<const Entry> ahead = rest.first(std::min(bound, rest.size()));
            const std::span<const Entry> cell(ahead.begin(),
                                              std::ranges::upper_bound(ahead, rest[0].major, {}, &Entry::major));
            for (std::size_t index = 0; index < shares.size(); ++index) {
                found[index][cell[0].major] = shares[index] ? quantileOf(cell, *shares[index]) : madOf(cell);
            }
            rest = rest.subspan(cell.size());
        }
        return found;
    }

private:
    std::size_t m_cells;
    EntrySorter m_sorter;
};

/// Only parts the values by cell, a run at a time, and then selects among each cell's. That moves half the bytes, and
/// sorts none.
class FewCells : public CellRanks {
public:
    FewCells(std::size_t cells, const Resources& resources)
        : m_cells(cells), m_resources(resources), m_fillers(resources) {}

    void add(std::span<const Entry> entries, std::size_t worker) override {
        Filler& filler = m_fillers[worker];
        filler.entries.insert(filler.entries.end(), entries.begin(), entries.end());
        // A run is long enough that its list of ends hardly counts.
        if (filler.entries.size() >= std::max(2 * m_resources.sizes.slice, 32 * m_cells)) {
            endRun(filler);
        }
    }

    std::vector<std::vector<double>> finish(std::span<const Share> shares, const Progress& progress) override {
        m_fillers.forEach([this](Filler& filler) {
            endRun(filler);
            filler.store.seal();
            std::ranges::move(filler.runs, std::back_inserter(m_runs));
        });
        std::vector<double> quantiles(shares.size());
        std::ranges::transform(shares, quantiles.begin(), [](Share share) { return share.value_or(0.5); });
        std::vector found(shares.size(), std::vector(m_cells, nullNumber));
        m_resources.forEach(m_cells, progress, [&](std::size_t cell, std::size_t) {
            const Progress stoppable(progress.stopToken());
            const WordScan words = wordsOf(cell);
            const std::vector<double> values =
                words.count > 0 ? quantilesOf(words, quantiles, stoppable) : std::vector<double>();
            for (std::size_t index = 0; index < values.size(); ++index) {
                if (shares[index]) {
                    found[index][cell] = values[index];
                } else if (std::isfinite(values[index])) {
                    found[index][cell] = quantilesOf(distances(words, values[index]), {0.5}, stoppable)[0];
                }
            }
        });
        return found;
    }

private:
    struct Run {
        LargeArray<std::uint64_t> store;
        std::size_t first = 0;
        /// Of each cell's words, from `first`.
        std::vector<std::uint32_t> ends;
    };
    struct Filler {
        std::vector<Entry> entries;
        std::vector<std::uint64_t> parted;
        /// Several runs share one, since each may be a file.
        LargeArray<std::uint64_t> store;
        std::size_t stored = 0;
        std::vector<Run> runs;
    };

    void endRun(Filler& filler) const {
        const std::size_t count = filler.entries.size();
        if (count == 0) {
            return;
        }
        std::vector<std::uint32_t> ends(m_cells);
        for (const Entry& entry : filler.entries) {
            ++ends[entry.major];
        }
        std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
        filler.parted.resize(count);
        for (const Entry& entry : filler.entries) {
            filler.parted[ends[entry.major]++] = entry.minor;
        }
        filler.entries.clear();

        if (filler.stored + count > filler.store.size()) {
            filler.store = LargeArray<std::uint64_t>(
                std::max(count, std::min(4 * filler.store.size(), 4 * m_resources.sizes.run)), m_resources.scratch);
            filler.stored = 0;
        }
        filler.store.write(filler.stored, filler.parted);
        filler.runs
            .emplace_back(Run{filler.store, std::exchange(filler.stored, filler.stored + count), std::move(ends)})
            .store.seal();
    }

    WordScan wordsOf(std::size_t cell) const {
        std::vector<std::span<const std::uint64_t>> pieces;
        std::uint64_t count = 0;
        for (const Run& run : m_runs) {
            for (std::size_t next = cell > 0 ? run.ends[cell - 1] : 0; next < run.ends[cell]; next += maxChunkRows) {
                count += pieces
                             .emplace_back(run.store.values().subspan(run.first + next,
                                                                      std::min(run.ends[cell] - next, maxChunkRows)))
                             .size();
            }
        }
        return {count, [pieces = std::move(pieces)](const Progress& progress, const WordVisitor& visit) {
                    for (const std::span<const std::uint64_t> piece : pieces) {
                        progress.throwIfCancelled();
                        visit(piece, 0);
                    }
                }};
    }

    static WordScan distances(const WordScan& words, double centre) {
        return {words.count, [&words, centre](const Progress& progress, const WordVisitor& visit) {
                    words.run(progress, [&](std::span<const std::uint64_t> piece, std::size_t worker) {
                        ChunkRoom<std::uint64_t> room;
                        std::ranges::transform(piece, room.first(piece.size()).begin(), [centre](std::uint64_t word) {
                            return wordOf(std::abs(doubleOf(word) - centre));
                        });
                        visit(room.first(piece.size()), worker);
                    });
                }};
    }

    std::vector<double> quantilesOf(const WordScan& words, const std::vector<double>& shares,
                                    const Progress& progress) const {
        std::vector<std::uint64_t> ranks;
        for (const double share : shares) {
            const QuantilePlace place(share, words.count);
            ranks.insert(ranks.end(), {place.lowRank, place.highRank});
        }
        const std::vector<std::uint64_t> found =
            selectWords(words, [&](std::uint64_t) { return ranks; }, m_resources, progress);
        std::vector<double> values(shares.size());
        for (std::size_t index = 0; index < shares.size(); ++index) {
            values[index] = QuantilePlace(shares[index], words.count)
                                .between(doubleOf(found[2 * index]), doubleOf(found[2 * index + 1]));
        }
        return values;
    }

    std::size_t m_cells;
    const Resources& m_resources;
    PerWorker<Filler> m_fillers;
    std::vector<Run> m_runs;
};

} // namespace

std::unique_ptr<CellRanks> CellRanks::of(std::size_t cells, const Resources& resources) {
    if (cells <= std::max<std::size_t>(resources.sizes.run / 256, 16)) {
        return std::make_unique<FewCells>(cells, resources);
    }
    return std::make_unique<ManyCells>(cells, resources);
}

} // namespace milliard
