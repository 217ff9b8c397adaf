#pragma once

#include "core/table/schema.h"
#include "core/table/value.h"

namespace milliard::checking {

/// What a sample shows of one column. Nulls are left out.
struct Glance {
    std::int64_t values = 0;
    std::int64_t distinct = 0;
    /// Of the distinct values, those that come more than once.
    std::int64_t repeated = 0;
    Value least;
    /// These two leave out what looks like a sentinel.
    double median = nullNumber;
    bool areWhole = true;
    /// Values that look like sentinels, and are far commoner than their neighbours.
    std::vector<Value> spikes;

    static Glance at(const Chunk& sample, const ColumnInfo& column);
};

} // namespace milliard::checking
