#pragma once

// After Zhang, Koudas, Ooi and Srivastava, "Multiple Aggregations Over Data Streams", SIGMOD 2005.

#include "core/aggregate/records.h"

#include <cmath>
#include <functional>
#include <optional>

namespace milliard::aggregate {

/// In nanoseconds: the paper's c1 and c2.
struct Costs {
    double probe = 1;
    double eviction = 1;
};

/// What the model needs to know of a group-by.
struct Traits {
    double groups = 1;
    /// How many rows of a group come together.
    double runLength = 1;
    std::size_t bucketBytes = 16;
    /// Where runs interleave: how many other rows usually lie between two of a run.
    double rowsBetween = 0;
};

/// What one thread has to do until its next flush.
struct Workload {
    /// All different.
    std::vector<KeySet> queries;
    std::function<Traits(KeySet)> traitsOf;
    double rows = 1;
    std::size_t memoryBytes = 0;
    Costs costs;
    /// The longest that a flush may take, in nanoseconds.
    double stallBudget = HUGE_VAL;
};

struct PlannedTable {
    KeySet keys = 0;
    /// Or else it is a phantom.
    bool isQuery = false;
    /// The place of the table that feeds it; none if the rows do.
    std::optional<std::size_t> parent;
    Traits traits;
    std::size_t buckets = 1;
    /// Its share of the memory is not meant to hold its groups.
    bool isGivenUp = false;
};

/// A feeding tree, with parents before their children.
using Plan = std::vector<PlannedTable>;

/// The share of random probes that evict another group.
double collisionRate(double groups, double buckets);

/// Of what a table is fed. Its parent has already merged the runs of its own keys.
double runLengthIn(const Plan& plan, const PlannedTable& table);

struct Forecast {
    /// Of collisions, for each table.
    std::vector<double> rates;
    /// In nanoseconds. A row's cost includes its share of the flush.
    double rowCost = 0;
    double flushCost = 0;
};

Forecast forecast(const Plan& plan, const Workload& workload);

} // namespace milliard::aggregate
