#include "core/aggregate/exact_table.h"

#include <utility>

namespace milliard::aggregate {
namespace {

/// A small table is kept nearly empty, since each step to the next bucket costs a mispredicted branch.
std::size_t bucketsFor(std::size_t groups) {
    constexpr std::size_t manyGroups = 1 << 18;
    return std::bit_ceil(std::max(4 * std::min(groups, manyGroups), 2 * groups));
}

/// Moves each of `homes` on to the bucket of its group, and counts it there. Returns how many groups are new.
template <class Keys>
std::size_t findGroups(const Keys keys, const Buckets& buckets, const RecordSpan batch, Word** homes) {
    constexpr std::size_t ahead = 16;
    const std::size_t stride = buckets.stride();
    Word* const first = buckets.words();
    const Word* end = first + buckets.count() * stride;
    const Word* counts = batch.column(buckets.shape().countColumn);

    std::size_t added = 0;
    for (std::size_t row = 0; row < batch.size; ++row) {
        const Word* coming = homes[std::min(row + ahead, batch.size - 1)];
        __builtin_prefetch(coming);
        __builtin_prefetch(coming + stride);
        Word* bucket = homes[row];
        while (!keys.matches(bucket, row) && bucket[keys.size()] != 0) {
            bucket = bucket + stride == end ? first : bucket + stride;
        }
        keys.forEachWord([&](std::size_t word) { bucket[word] = keys.at(word, row); });
        added += bucket[keys.size()] == 0;
        bucket[keys.size()] += counts[row];
        homes[row] = bucket;
    }
    return added;
}

} // namespace

void ExactTable::add(const RecordSpan& records) {
    records.forEachBatch([this](const RecordSpan& batch) {
        if (const std::size_t needed = bucketsFor(m_size + batch.size); needed > m_buckets.count()) {
            m_size = 0;
            addAllOf(std::exchange(m_buckets, Buckets(m_buckets.shape(), needed, m_seed)));
        }
        addBatch(batch);
    });
}

void ExactTable::addBatch(const RecordSpan& batch) {
    std::array<Word*, batchSize> buckets;
    m_buckets.locate(batch, buckets.data());
    visitKeys(m_buckets.shape(), batch,
              [&](auto keys) { m_size += findGroups(keys, m_buckets, batch, buckets.data()); });
    forEachFold(m_buckets.shape(), [&buckets, batch]<class Kind>(Kind, std::size_t place, std::size_t column) {
        using State = typename Kind::State;
        const Word* arriving = batch.column(column);
        for (std::size_t row = 0; row < batch.size; ++row) {
            Word* cell = buckets[row] + place;
            storeState(Kind::of(loadState<State>(cell, 1), loadState<State>(arriving + row, batch.pitch)), cell, 1);
        }
    });
}

void ExactTable::addAllOf(const Buckets& buckets) {
    Records batch(buckets.shape().columns(), batchSize);
    const auto addListed = [&] {
        add(batch.all());
        batch.clear();
    };
    buckets.list(batch, addListed);
    addListed();
}

void ExactTable::take(ExactTable& other) {
    if (m_size < other.m_size) {
        std::swap(*this, other);
    }
    addAllOf(other.m_buckets);
    other.clear();
}

Records ExactTable::groups() const {
    Records all(m_buckets.shape().columns(), m_size);
    m_buckets.list(all, [] {});
    return all;
}

void ExactTable::clear() {
    if (const std::size_t enough = bucketsFor(2 * std::exchange(m_size, 0) + 1); m_buckets.count() > 2 * enough) {
        m_buckets = Buckets(m_buckets.shape(), enough, m_seed);
    } else {
        m_buckets.clear();
    }
}

} // namespace milliard::aggregate
