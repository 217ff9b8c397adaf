#include "core/aggregate/small_table.h"

#include "core/aggregate/word_kernels.h"

namespace milliard::aggregate {
namespace {

// A collision cannot be predicted, so nothing here branches on one. Nor does any address depend on one, or each probe
// would wait for the one before. So every probe copies the resident, and those that were evicted are picked afterwards.

using BatchWords = std::array<Word, batchSize>;

/// What the probe of its key did for each record, and the other measures must do too.
struct Outcomes {
    std::array<Word*, batchSize> buckets;
    /// All ones if it found its group, and else zero.
    BatchWords hits;
    /// The records that evicted a group.
    BatchWords evictors;
    std::size_t evictions = 0;

    void pickEvicted(const Word* residents, Word* evicted) const {
        std::transform(evictors.begin(), evictors.begin() + evictions, evicted,
                       [residents](Word row) { return residents[row]; });
    }
};

template <class Keys>
void probeKeys(const Keys keys, const RecordShape& shape, const RecordSpan batch, Outcomes& outcomes,
               Records& evicted) {
    std::array<BatchWords, Keys::mostWords> residentKeys;
    BatchWords residentCounts;
    const Word* counts = batch.column(shape.countColumn);
    for (std::size_t row = 0; row < batch.size; ++row) {
        Word* bucket = outcomes.buckets[row];
        Word difference = 0;
        keys.forEachWord([&](std::size_t word) {
            const Word resident = bucket[word];
            const Word key = keys.at(word, row);
            difference |= resident ^ key;
            residentKeys[word][row] = resident;
            bucket[word] = key;
        });
        const Word hit = -Word{difference == 0};
        const Word count = bucket[keys.size()];
        bucket[keys.size()] = (count & hit) + counts[row];
        residentCounts[row] = count & ~hit;
        outcomes.hits[row] = hit;
    }

    outcomes.evictions = findNonZero({residentCounts.data(), batch.size}, outcomes.evictors.data());
    keys.forEachWord([&](std::size_t word) {
        outcomes.pickEvicted(residentKeys[word].data(), evicted.endOf(shape.key[word].column));
    });
    outcomes.pickEvicted(residentCounts.data(), evicted.endOf(shape.countColumn));
}

template <class Kind>
void probeMeasure(const RecordSpan batch, const Outcomes& outcomes, std::size_t place, std::size_t column,
                  Records& evicted) {
    using State = typename Kind::State;
    std::array<Word, std::tuple_size_v<State> * batchSize> residents;
    const Word* arriving = batch.column(column);
    for (std::size_t row = 0; row < batch.size; ++row) {
        Word* cell = outcomes.buckets[row] + place;
        auto state = loadState<State>(cell, 1);
        storeState(state, &residents[row], batchSize);
        state.front() &= outcomes.hits[row];
        state.back() &= outcomes.hits[row];
        storeState(Kind::of(state, loadState<State>(arriving + row, batch.pitch)), cell, 1);
    }
    for (std::size_t word = 0; word < std::tuple_size_v<State>; ++word) {
        outcomes.pickEvicted(&residents[word * batchSize], evicted.endOf(column + word));
    }
}

} // namespace

void SmallTable::probe(const RecordSpan& batch, Records& evicted) {
    const RecordShape& shape = m_buckets.shape();
    Outcomes outcomes;
    m_buckets.locate(batch, outcomes.buckets.data());
    visitKeys(shape, batch, [&](auto keys) { probeKeys(keys, shape, batch, outcomes, evicted); });
    forEachFold(shape, [&]<class Kind>(Kind, std::size_t place, std::size_t column) {
        probeMeasure<Kind>(batch, outcomes, place, column, evicted);
    });
    evicted.grow(outcomes.evictions);
}

} // namespace milliard::aggregate
