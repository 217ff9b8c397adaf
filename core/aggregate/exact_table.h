#pragma once

#include "core/aggregate/buckets.h"

namespace milliard::aggregate {

/// A hash table of the upper level, which grows to hold all the groups of one group-by.
class ExactTable {
public:
    ExactTable(const RecordShape& shape, Word seed) : m_seed(seed), m_buckets(shape, 2, seed) {}

    std::size_t size() const { return m_size; }

    void add(const RecordSpan& records);
    /// Leaves `other` empty. It should have another seed, or its groups would all come to one end first.
    void take(ExactTable& other);

    /// In no order.
    Records groups() const;
    /// Keeps room for about as many groups as it had.
    void clear();

private:
    void addBatch(const RecordSpan& batch);
    void addAllOf(const Buckets& buckets);

    Word m_seed;
    Buckets m_buckets;
    std::size_t m_size = 0;
};

} // namespace milliard::aggregate
