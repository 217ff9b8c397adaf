#pragma once

#include "core/aggregate/cost_model.h"
#include "core/aggregate/folds.h"

namespace milliard::aggregate {

/// The groups and the runs among `rows` rows, from a sample of consecutive ones.
Traits estimateTraits(const RecordSpan& sample, const RecordShape& shape, double rows);

/// Times probes and evictions of such records on this machine, which takes a few milliseconds the first time.
Costs calibrate(const RecordShape& shape, double groups);

/// The cache that a core has to itself.
std::size_t cacheBytes();

} // namespace milliard::aggregate
