#include "core/analysis/order/row_sort.h"

#include "core/analysis/order/gather.h"
#include "core/analysis/order/order_words.h"
#include "core/analysis/order/word_selection.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

#include <map>

namespace milliard {
namespace {

/// Which word of which key.
struct Level {
    std::size_t key = 0;
    std::size_t depth = 0;

    auto operator<=>(const Level&) const = default;
};

/// Rows that lie side by side in the order so far, and have not been told apart.
struct Tie {
    std::size_t first;
    std::size_t count;
};

/// Sorts by the first word, and then each tie by the next: within its slice, or as a sort of its own if it is a crowd.
class RowSort {
public:
    RowSort(const Table& table, const std::vector<SortKey>& keys, const Resources& resources, GroupMarks marks)
        : m_table(table), m_keys(keys), m_resources(resources), m_mark(marks == GroupMarks::Set ? startsGroup : 0) {
        for (const SortKey& key : keys) {
            m_steps.push_back(requireScalar(compile(key.expression, table.info)));
        }
    }

    std::span<std::uint64_t> wordsOf(Frame& frame, Level level, std::span<std::uint64_t> words) const {
        if (m_keys.empty()) {
            std::ranges::fill(words, 0);
        } else {
            orderWords(frame.evaluate(*m_steps[level.key]), m_keys[level.key].isDescending, level.depth, words);
        }
        return words;
    }

    /// Only rows whose word is at most `ceiling`.
    void feed(EntrySorter& sorter, Frame& frame, Level level, std::size_t worker,
              std::uint64_t ceiling = UINT64_MAX) const {
        ChunkRoom<std::uint64_t> words;
        ChunkRoom<Entry> room;
        const std::span<Entry> entries = room.first(frame.size());
        entriesOf(frame, wordsOf(frame, level, words.first(frame.size())), entries);
        const auto end = ceiling == UINT64_MAX
                             ? entries.end()
                             : std::remove_if(entries.begin(), entries.end(),
                                              [ceiling](const Entry& entry) { return entry.major > ceiling; });
        sorter.add({entries.begin(), end}, worker);
    }

    void feedListed(EntrySorter& sorter, std::span<const std::uint64_t> rows, Level level,
                    const Progress& progress) const {
        m_resources.forEachStretch(rows.size(), m_resources.sizes.slice, progress,
                                   [&](std::size_t first, std::size_t count, std::size_t worker) {
                                       Gather gather;
                                       gather.aimAt(rows.subspan(first, count), m_table);
                                       gather.forEachFrame(
                                           [&](Frame& frame, auto) { feed(sorter, frame, level, worker); });
                                   });
    }

    LargeArray<std::uint64_t> finish(std::unique_ptr<EntrySorter> sorter, const Progress& progress) {
        sorter->finish(progress.part(0, 0));
        m_rows = LargeArray<std::uint64_t>(sorter->size(), m_resources.scratch);
        place(*sorter, 0, {}, progress.part(0, m_keys.size() > 1 ? 0.5 : 0.9));
        while (!m_crowds.empty()) {
            const auto [level, tie] = m_crowds.back();
            m_crowds.pop_back();
            const double done =
                1 - 0.5 * static_cast<double>(tie.first + tie.count) / static_cast<double>(m_rows.size());
            sorter = std::make_unique<EntrySorter>(m_resources);
            feedListed(*sorter, m_rows.values().subspan(tie.first, tie.count), level, progress.part(done, done));
            sorter->finish(progress.part(done, done));
            place(*sorter, tie.first, level, progress.part(done, done));
        }
        m_table.checkIntact();
        m_rows.seal();
        return m_rows;
    }

private:
    /// What tells rows apart that tie in `word`. Nothing if their keys are equal.
    std::optional<Level> after(Level level, std::uint64_t word) const {
        if (!m_keys.empty() &&
            hasMoreWords(m_steps[level.key]->type, m_keys[level.key].isDescending, level.depth, word)) {
            return Level{level.key, level.depth + 1};
        }
        return level.key + 1 < m_keys.size() ? std::optional(Level{level.key + 1}) : std::nullopt;
    }

    void place(const EntrySorter& sorter, std::size_t offset, Level level, const Progress& progress) {
        const std::vector<EntrySorter::Crowd>& crowds = sorter.crowds();
        PerWorker<std::vector<std::uint64_t>> numbers(m_resources);
        sorter.forEachSlice(progress, [&](std::span<Entry> slice, std::size_t first, std::size_t worker) {
            const auto crowd = std::ranges::lower_bound(crowds, slice[0].major, {}, &EntrySorter::Crowd::major);
            if (crowd == crowds.end() || crowd->major != slice[0].major) {
                refine(slice, level);
            } else if (first == crowd->first && !after(level, crowd->major)) {
                slice[0].minor |= m_mark;
            }
            numbers[worker].resize(slice.size());
            std::ranges::transform(slice, numbers[worker].begin(), &Entry::minor);
            m_rows.write(offset + first, numbers[worker]);
        });
        for (const EntrySorter::Crowd& crowd : crowds) {
            if (const std::optional<Level> next = after(level, crowd.major)) {
                m_crowds.emplace_back(*next, Tie{offset + crowd.first, crowd.count});
            }
        }
    }

    using Ties = std::map<Level, std::vector<Tie>>;

    void findTies(std::span<Entry> slice, Tie within, Level level, Ties& ties) const {
        const std::size_t end = within.first + within.count;
        for (std::size_t first = within.first, next = first; first < end; first = next) {
            while (next < end && slice[next].major == slice[first].major) {
                ++next;
            }
            if (const std::optional<Level> deeper =
                    next - first > 1 ? after(level, slice[first].major) : std::nullopt) {
                ties[*deeper].push_back({first, next - first});
            } else {
                slice[first].minor |= m_mark;
            }
        }
    }

    void refine(std::span<Entry> slice, Level start) const {
        Ties ties;
        findTies(slice, {0, slice.size()}, start, ties);
        Gather gather;
        while (!ties.empty()) {
            const auto least = ties.extract(ties.begin());
            std::vector<std::uint64_t> rows;
            std::vector<Entry*> tied;
            for (const Tie& tie : least.mapped()) {
                for (Entry& entry : slice.subspan(tie.first, tie.count)) {
                    rows.push_back(entry.minor);
                    tied.push_back(&entry);
                }
            }
            gather.aimAt(rows, m_table);
            gather.forEachFrame([&](Frame& frame, std::span<const std::uint32_t> places) {
                ChunkRoom<std::uint64_t> room;
                const std::span<const std::uint64_t> words = wordsOf(frame, least.key(), room.first(places.size()));
                for (std::size_t index = 0; index < places.size(); ++index) {
                    tied[places[index]]->major = words[index];
                }
            });
            for (const Tie& tie : least.mapped()) {
                sortEntries(slice.subspan(tie.first, tie.count));
                findTies(slice, tie, least.key(), ties);
            }
        }
    }

    const Table& m_table;
    const std::vector<SortKey>& m_keys;
    const Resources& m_resources;
    std::uint64_t m_mark;
    std::vector<StepPtr> m_steps;
    LargeArray<std::uint64_t> m_rows;
    std::vector<std::pair<Level, Tie>> m_crowds;
};

/// Reads ever longer beginnings of the table, until one holds enough.
LargeArray<std::uint64_t> firstRows(ChosenRows rows, std::int64_t limit, const Resources& resources,
                                    const Progress& progress) {
    // Skipped blocks must not be remembered as empty.
    rows.filter.members = nullptr;
    const auto blocks = static_cast<std::size_t>(resources.shape.blocksIn(rows.info().rows));
    for (std::size_t read = resources.workers();; read *= 16) {
        rows.filter.skips.assign(blocks, true);
        std::fill_n(rows.filter.skips.begin(), std::min(read, blocks), false);
        LargeArray<std::uint64_t> found = sortRows(rows, {}, resources, read < blocks ? progress.part(0, 0) : progress);
        if (read >= blocks || std::cmp_greater_equal(found.size(), limit)) {
            found.truncate(std::min<std::size_t>(found.size(), std::max<std::int64_t>(limit, 0)));
            return found;
        }
    }
}

} // namespace

LargeArray<std::uint64_t> sortRows(const ChosenRows& rows, const std::vector<SortKey>& keys, const Resources& resources,
                                   const Progress& progress, std::int64_t limit, GroupMarks marks) {
    if (keys.empty() && limit < rows.info().rows / 4) {
        return firstRows(rows, limit, resources, progress);
    }
    RowSort sort(*rows.table, keys, resources, marks);
    const bool isTop = limit < rows.info().rows / 4 && !keys.empty();
    const auto wanted = static_cast<std::uint64_t>(std::max<std::int64_t>(limit, 0));
    std::vector<std::uint64_t> ceiling;
    if (isTop) {
        const auto lastWanted = [wanted](std::uint64_t count) {
            return std::vector<std::uint64_t>(wanted < count ? 1 : 0, wanted);
        };
        ceiling = selectWords(
            wordsIn(
                rows,
                [&](Frame& frame, std::span<std::uint64_t> words) { return sort.wordsOf(frame, {}, words).size(); },
                resources),
            lastWanted, resources, progress.part(0, 0.4));
    }
    auto sorter = std::make_unique<EntrySorter>(resources);
    rows.scan(resources, progress.part(isTop ? 0.4 : 0, 0.6), [&](Frame& frame, std::size_t worker) {
        sort.feed(*sorter, frame, {}, worker, ceiling.empty() ? UINT64_MAX : ceiling[0]);
    });
    LargeArray<std::uint64_t> sorted = sort.finish(std::move(sorter), progress.part(0.6, 1));
    sorted.truncate(std::min(sorted.size(), wanted));
    return sorted;
}

LargeArray<std::uint64_t> sortListedRows(const Table& table, std::span<const std::uint64_t> rows,
                                         const std::vector<SortKey>& keys, const Resources& resources,
                                         const Progress& progress) {
    RowSort sort(table, keys, resources, GroupMarks::None);
    auto sorter = std::make_unique<EntrySorter>(resources);
    sort.feedListed(*sorter, rows, {}, progress.part(0, 0.5));
    return sort.finish(std::move(sorter), progress.part(0.5, 1));
}

} // namespace milliard
