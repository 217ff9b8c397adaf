#include "core/aggregate/estimates.h"

#include "core/aggregate/exact_table.h"
#include "core/aggregate/small_table.h"

#include <chrono>
#include <map>
#include <mutex>
#include <unistd.h>

namespace milliard::aggregate {
namespace {

/// For each row, the last one before it of its group, or else itself. A hash stands for its key.
std::vector<std::uint32_t> previousRows(const RecordSpan& sample, const RecordShape& shape) {
    std::vector<Word> hashes(sample.size, 1);
    for (const KeyWord& word : shape.key) {
        std::transform(hashes.begin(), hashes.end(), sample.column(word.column), hashes.begin(),
                       [&](Word hash, Word value) { return mixHash(hash, value & word.mask); });
    }

    std::vector<std::uint32_t> previous(sample.size);
    std::vector<std::uint32_t> latest(std::bit_ceil(2 * sample.size + 2), UINT32_MAX);
    const int shift = 64 - std::countr_zero(latest.size());
    for (std::uint32_t row = 0; row < sample.size; ++row) {
        std::size_t slot = finishHash(hashes[row]) >> shift;
        while (latest[slot] != UINT32_MAX && hashes[latest[slot]] != hashes[row]) {
            slot = (slot + 1) & (latest.size() - 1);
        }
        previous[row] = std::min(latest[slot], row);
        latest[slot] = row;
    }
    return previous;
}

/// The least of a few tries, for each record.
double nanosecondsOf(const RecordSpan& records, const std::function<void(const RecordSpan&)>& work) {
    double least = HUGE_VAL;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const auto start = std::chrono::steady_clock::now();
        records.forEachBatch(work);
        least =
            std::min(least, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
    }
    return std::max(least, 1.0) / static_cast<double>(records.size);
}

Costs measureCosts(const RecordShape& shape, std::size_t groups) {
    // Enough that the processor cannot learn their branches.
    const std::size_t count = std::max<std::size_t>(groups, 1 << 14);
    Records records(shape.columns(), count);
    for (std::size_t row = 0; row < count; ++row) {
        const Word group = (finishHash(mixHash(1, row)) >> 32) % groups;
        for (const KeyWord& word : shape.key) {
            records.endOf(word.column)[row] = finishHash(group);
        }
        records.endOf(shape.countColumn)[row] = 1;
    }
    records.grow(count);

    SmallTable small(shape, 1024, 0);
    Records evicted(shape.columns(), batchSize);
    ExactTable exact(shape, 0);
    return {nanosecondsOf(records.all(),
                          [&](const RecordSpan& batch) {
                              small.probe(batch, evicted);
                              evicted.clear();
                          }),
            nanosecondsOf(records.all(), [&](const RecordSpan& batch) { exact.add(batch); })};
}

} // namespace

Traits estimateTraits(const RecordSpan& sample, const RecordShape& shape, double rows) {
    Traits traits{.bucketBytes = shape.bucketWords() * sizeof(Word)};
    if (sample.size == 0) {
        return traits;
    }
    const std::vector<std::uint32_t> previous = previousRows(sample, shape);
    std::size_t seen = 0;
    for (std::size_t row = 0; row < sample.size; ++row) {
        seen += previous[row] == row;
    }

    // Runs may interleave, as the packets of several connections do. So one ends only after a gap, which is too short
    // for many groups to come again by chance.
    const std::size_t gap = std::clamp<std::size_t>(seen / 4, 1, 1024);
    std::vector<std::uint32_t> runsSoFar(sample.size);
    std::array<double, 4> groupsWithAtLeast{};
    double runs = 0;
    std::vector<std::uint32_t> distances;
    for (std::size_t row = 0; row < sample.size; ++row) {
        const bool startsRun = previous[row] == row || row - previous[row] > gap;
        runsSoFar[row] = runsSoFar[previous[row]] + startsRun;
        if (startsRun) {
            ++runs;
            groupsWithAtLeast[runsSoFar[row] < groupsWithAtLeast.size() ? runsSoFar[row] : 0] += 1;
        } else {
            distances.push_back(static_cast<std::uint32_t>(row) - previous[row]);
        }
    }

    if (!distances.empty()) {
        const auto median = distances.begin() + std::ssize(distances) / 2;
        std::ranges::nth_element(distances, median);
        traits.rowsBetween = *median - 1;
    }

    // Chao's estimate of the groups that were missed, from those met once and twice, and how many of them the other
    // rows will bring.
    const auto size = static_cast<double>(sample.size);
    const double once = groupsWithAtLeast[1] - groupsWithAtLeast[2];
    const double twice = groupsWithAtLeast[2] - groupsWithAtLeast[3];
    const double missed = once * (once - 1) / (2 * (twice + 1));
    const double coming = missed > 0 ? -missed * std::expm1(-std::max(rows / size - 1, 0.0) * once / missed) : 0;
    traits.groups = static_cast<double>(seen) + coming;

    // The share of runs that chance has not joined to the one before depends on their length, and that on the share.
    traits.runLength = size / runs;
    for (int round = 0; round < 4 && seen > 1; ++round) {
        const double apart =
            std::pow(1 - 1 / (static_cast<double>(seen) + missed), static_cast<double>(gap) / traits.runLength);
        traits.runLength = std::max(size / runs * apart, 1.0);
    }
    return traits;
}

Costs calibrate(const RecordShape& shape, double groups) {
    // An eviction costs more once its table outgrows the cache. Timing a larger one than this would cost too much.
    constexpr double mostGroups = 1 << 16;
    const std::size_t timed = std::bit_ceil(static_cast<std::size_t>(std::clamp(groups, 1024.0, mostGroups)));
    RecordShape plain{{}, shape.key.size(), shape.folds};
    while (plain.key.size() < shape.key.size()) {
        plain.key.push_back({plain.key.size(), ~Word{0}});
    }

    static std::mutex mutex;
    static std::map<std::tuple<std::size_t, std::vector<Fold>, std::size_t>, Costs> known;
    const std::lock_guard lock(mutex);
    const auto [entry, isNew] = known.try_emplace({shape.key.size(), shape.folds, timed});
    if (isNew) {
        entry->second = measureCosts(plain, timed);
    }
    return entry->second;
}

std::size_t cacheBytes() {
    constexpr std::size_t usual = 512 << 10;
    const long bytes = ::sysconf(_SC_LEVEL2_CACHE_SIZE);
    return bytes > 0 ? static_cast<std::size_t>(bytes) : usual;
}

} // namespace milliard::aggregate
