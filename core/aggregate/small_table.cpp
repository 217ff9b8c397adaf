#include "core/aggregate/small_table.h"

namespace milliard::aggregate {
namespace {

// A collision cannot be predicted, so nothing here branches on one. Each probe writes the resident after the evicted
// records, and only a collision moves their end past it.

/// What the probe of its key did for each record, and the other measures must do too.
struct Outcomes {
    std::array<Word*, batchSize> buckets;
    /// Twice the number of records that were evicted before it, plus 1 if it found its group.
    std::array<std::uint32_t, batchSize> marks;
};

template <class Keys>
std::size_t probeKeys(const Keys keys, const RecordShape& shape, const RecordSpan batch, Outcomes& outcomes,
                      Records& evicted) {
    std::array<Word*, Keys::mostWords> evictedKeys;
    keys.forEachWord([&](std::size_t word) { evictedKeys[word] = evicted.endOf(shape.key[word].column); });
    Word* evictedCounts = evicted.endOf(shape.countColumn);
    const Word* counts = batch.column(shape.countColumn);

    std::size_t evictions = 0;
    for (std::size_t row = 0; row < batch.size; ++row) {
        Word* bucket = outcomes.buckets[row];
        const Word count = bucket[keys.size()];
        Word difference = 0;
        keys.forEachWord([&](std::size_t word) {
            const Word resident = bucket[word];
            const Word key = keys.at(word, row);
            difference |= resident ^ key;
            evictedKeys[word][evictions] = resident;
            bucket[word] = key;
        });
        const Word isHit = difference == 0;
        const Word kept = count & -isHit;
        evictedCounts[evictions] = count;
        bucket[keys.size()] = kept + counts[row];
        outcomes.marks[row] = static_cast<std::uint32_t>(2 * evictions + isHit);
        evictions += kept != count;
    }
    return evictions;
}

template <class Kind>
void probeMeasure(const RecordSpan batch, const Outcomes& outcomes, std::size_t place, std::size_t column,
                  Records& evicted) {
    using State = typename Kind::State;
    const Word* arriving = batch.column(column);
    Word* leaving = evicted.endOf(column);
    const std::size_t leavingPitch = evicted.all().pitch;
    for (std::size_t row = 0; row < batch.size; ++row) {
        Word* cell = outcomes.buckets[row] + place;
        const Word mark = outcomes.marks[row];
        auto state = loadState<State>(cell, 1);
        storeState(state, leaving + mark / 2, leavingPitch);
        state.front() &= -(mark & 1);
        state.back() &= -(mark & 1);
        storeState(Kind::of(state, loadState<State>(arriving + row, batch.pitch)), cell, 1);
    }
}

} // namespace

void SmallTable::probe(const RecordSpan& batch, Records& evicted) {
    const RecordShape& shape = m_buckets.shape();
    Outcomes outcomes;
    m_buckets.locate(batch, outcomes.buckets.data());
    std::size_t evictions = 0;
    visitKeys(shape, batch, [&](auto keys) { evictions = probeKeys(keys, shape, batch, outcomes, evicted); });
    forEachFold(shape, [&]<class Kind>(Kind, std::size_t place, std::size_t column) {
        probeMeasure<Kind>(batch, outcomes, place, column, evicted);
    });
    evicted.grow(evictions);
}

} // namespace milliard::aggregate
