#pragma once

#include "core/aggregate/buckets.h"

namespace milliard::aggregate {

/// A hash table of the lower level. A group has one bucket that it can be in, and evicts whatever other it finds there.
class SmallTable {
public:
    SmallTable(const RecordShape& shape, std::size_t buckets, Word seed) : m_buckets(shape, buckets, seed) {}

    /// Appends what a batch evicts to `evicted`, which needs room for all of it.
    void probe(const RecordSpan& batch, Records& evicted);

    /// Evicts all. `onBatch` must empty `evicted`.
    void flush(Records& evicted, const std::function<void()>& onBatch) {
        m_buckets.list(evicted, onBatch);
        m_buckets.clear();
    }

private:
    Buckets m_buckets;
};

} // namespace milliard::aggregate
