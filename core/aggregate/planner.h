#pragma once

#include "core/aggregate/cost_model.h"

namespace milliard::aggregate {

/// The queries and the `feeders`, which may be queries too. Each is fed by the feeder with the fewest groups that has
/// all its keys. A phantom that would feed fewer than two tables is left out. Each table has one bucket.
Plan arrange(const Workload& workload, std::span<const KeySet> feeders);

/// Unions of the tables' keys that might feed them: all while they are few, and else the most promising.
std::vector<KeySet> candidateFeeders(const Workload& workload, const Plan& plan);

/// Where collisions are rare, their rate is about this times the groups for each bucket: the paper's μ.
inline constexpr double collisionSlope = 0.4;

/// The paper's "supernodes with linear combination". Each table keeps at least one bucket.
void shareMemory(Plan& plan, std::size_t memoryBytes, Costs costs, double slope = collisionSlope);

/// Every query takes the rows. It uses less than the memory only if a flush would cost or stall too much.
Plan planWithoutPhantoms(const Workload& workload);

/// The paper's GCSL: it adds the feeder that lowers the cost most, until none does.
Plan planGreedily(const Workload& workload);

} // namespace milliard::aggregate
