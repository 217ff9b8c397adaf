#pragma once

#include "core/base/limits.h"
#include "core/binning/grid.h"
#include "core/table/schema.h"
#include "core/table/value.h"

#include <memory>

namespace milliard {

/// Group-bys that differ only in their keys, in one pass.
struct AggregateRequest {
    /// The keys of each. Null is a key like any other.
    std::vector<std::vector<Expression>> groupings;
    /// Counts, sums, means and extremes, without weights.
    std::vector<Statistic> statistics{Statistic()};
    /// It fails as soon as a group-by has more.
    std::size_t mostGroups = limits::groups;

    /// For each thread's small hash tables; with 0, the size of a core's own cache.
    std::size_t memoryBytes = 0;
    bool allowsPhantoms = true;
};

/// The result of one group-by, in the rising order of its keys, with nulls last and text by its bytes.
struct Groups {
    /// The keys, and then the statistics.
    std::vector<ColumnInfo> columns;
    std::vector<Chunk> values;
    std::shared_ptr<const std::vector<ChunkBuffer>> storage;

    std::size_t size() const { return values[0].size; }
    Value at(std::size_t column, std::size_t group) const { return valueAt(values[column], group); }
};

/// The plan that an aggregation followed, and what came of it.
struct AggregateWork {
    struct HashTable {
        std::vector<std::string> keys;
        /// The place of the table that feeds it, which comes before it; none if the rows do.
        std::optional<std::size_t> parent;
        bool isPhantom = false;
        std::size_t buckets = 0;
        std::size_t bytes = 0;

        double estimatedGroups = 0;
        double runLength = 1;
        double predictedRate = 0;
        std::int64_t probes = 0;
        std::int64_t collisions = 0;

        double observedRate() const {
            return probes > 0 ? static_cast<double>(collisions) / static_cast<double>(probes) : 0;
        }
    };

    std::vector<HashTable> tables;
    std::int64_t probes = 0;
    /// To the upper level, those of the flush included.
    std::int64_t evictions = 0;

    /// In nanoseconds: one probe, one eviction, and as predicted, one row and the flush.
    double probeCost = 0;
    double evictionCost = 0;
    double rowCost = 0;
    double flushCost = 0;

    double countedCost() const {
        return probeCost * static_cast<double>(probes) + evictionCost * static_cast<double>(evictions);
    }
};

struct Aggregates {
    std::int64_t rows = 0;
    /// One for each grouping.
    std::vector<Groups> groups;
    AggregateWork work;

    /// About what it takes in memory.
    std::size_t bytes() const;
};

} // namespace milliard
