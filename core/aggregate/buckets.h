#pragma once

#include "core/aggregate/folds.h"
#include "core/table/scratch.h"

#include <functional>

namespace milliard::aggregate {

/// The memory of a hash table. A bucket is a key, a count and the other measures, and all zeros while it is empty.
class Buckets {
public:
    /// Tables with different seeds share no pattern of collisions.
    Buckets(RecordShape shape, std::size_t count, Word seed);

    const RecordShape& shape() const { return m_shape; }
    std::size_t count() const { return m_count; }
    std::size_t stride() const { return m_stride; }
    Word* words() const { return m_words.writable().data(); }

    /// For a batch: the first word of the bucket that each key hashes to.
    void locate(const RecordSpan& batch, Word** homes) const;

    /// Appends those that are in use to `to`, and calls `onBatch` whenever that holds a batch.
    void list(Records& to, const std::function<void()>& onBatch) const;
    void clear();

private:
    RecordShape m_shape;
    std::size_t m_count;
    std::size_t m_stride;
    Word m_seed;
    LargeArray<Word> m_words;
};

/// A batch's keys, in a form that lets the compiler keep their columns and masks in registers.
template <std::size_t Extent>
class BatchKeys {
public:
    BatchKeys(const RecordShape& shape, const RecordSpan& batch) : m_size(shape.key.size()) {
        for (std::size_t word = 0; word < size(); ++word) {
            m_columns[word] = batch.column(shape.key[word].column);
            m_masks[word] = shape.key[word].mask;
        }
    }

    /// Each key takes at most one word, and the flags of their nulls at most one more.
    static constexpr std::size_t mostWords = Extent == std::dynamic_extent ? 8 * sizeof(KeySet) + 1 : Extent;

    std::size_t size() const { return Extent == std::dynamic_extent ? m_size : Extent; }
    Word at(std::size_t word, std::size_t row) const { return m_columns[word][row] & m_masks[word]; }

    template <class Visit>
    void forEachWord(const Visit& visit) const {
        const std::size_t words = size();
#pragma GCC unroll 4
        for (std::size_t word = 0; word < words; ++word) {
            visit(word);
        }
    }

    bool matches(const Word* bucket, std::size_t row) const {
        Word difference = 0;
        forEachWord([&](std::size_t word) { difference |= bucket[word] ^ at(word, row); });
        return difference == 0;
    }

private:
    std::size_t m_size;
    std::array<const Word*, mostWords> m_columns;
    std::array<Word, mostWords> m_masks;
};

template <class Function>
void visitKeys(const RecordShape& shape, const RecordSpan& batch, const Function& function) {
    switch (shape.key.size()) {
    case 1:
        return function(BatchKeys<1>(shape, batch));
    case 2:
        return function(BatchKeys<2>(shape, batch));
    case 3:
        return function(BatchKeys<3>(shape, batch));
    case 4:
        return function(BatchKeys<4>(shape, batch));
    default:
        return function(BatchKeys<std::dynamic_extent>(shape, batch));
    }
}

/// Calls `function(kind, place in a bucket, column)` for each measure but the count.
template <class Function>
void forEachFold(const RecordShape& shape, const Function& function) {
    std::size_t word = 1;
    for (const Fold fold : shape.folds) {
        visitFold(fold, [&](auto kind) { function(kind, shape.key.size() + word, shape.countColumn + word); });
        word += wordsIn(fold);
    }
}

/// A measure whose words lie `step` apart.
template <class State>
State loadState(const Word* from, std::size_t step) {
    State state{};
    state.front() = from[0];
    state.back() = from[(state.size() - 1) * step];
    return state;
}

template <class State>
void storeState(const State& state, Word* to, std::size_t step) {
    to[0] = state.front();
    to[(state.size() - 1) * step] = state.back();
}

} // namespace milliard::aggregate
