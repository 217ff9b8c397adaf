#include "core/aggregate/cost_model.h"

namespace milliard::aggregate {
namespace {

/// Of a probe's cost: a flush looks at every bucket and clears it.
constexpr double sweepShare = 0.25;

/// b (1 − (1 − 1/b)^g)
double bucketsInUse(double groups, double buckets) {
    return buckets <= 1 ? std::min(groups, 1.0) : -buckets * std::expm1(groups * std::log1p(-1 / buckets));
}

} // namespace

double collisionRate(double groups, double buckets) {
    // A probe finds its group if that was the last to come to its bucket, so each bucket in use serves one group's
    // worth.
    return groups <= 1 ? 0 : std::max(1 - bucketsInUse(groups, buckets) / groups, 0.0);
}

double runLengthIn(const Plan& plan, const PlannedTable& table) {
    return std::max(table.traits.runLength / (table.parent ? plan[*table.parent].traits.runLength : 1), 1.0);
}

Forecast forecast(const Plan& plan, const Workload& workload) {
    struct Outflow {
        double duringWindow = 0;
        double atFlush = 0;
        /// Of its groups, the share that ever leaves during a window.
        double restlessShare = 1;
    };
    std::vector<Outflow> outflows;
    Forecast result;
    double windowCost = 0;
    const auto [probe, eviction] = workload.costs;

    for (const PlannedTable& table : plan) {
        const Outflow in = table.parent ? outflows[*table.parent] : Outflow{workload.rows, 0};
        const auto buckets = static_cast<double>(table.buckets);
        const double runLength = runLengthIn(plan, table);

        // A group that has a bucket to itself is never evicted, so a child meets only some of its groups.
        const double groups = table.traits.groups;
        const double finerGroups = table.parent ? std::max(plan[*table.parent].traits.groups / groups, 1.0) : 1;
        const double met = groups * (1 - std::pow(1 - in.restlessShare, finerGroups));
        const double restless = met > 1 ? met * (1 - std::pow(1 - 1 / buckets, met - 1)) : 0;
        const double interruptions = 1 - std::pow(1 - 1 / buckets, table.traits.rowsBetween);
        const double rate =
            result.rates.emplace_back(std::lerp(interruptions, collisionRate(met, buckets), 1 / runLength));

        // No more can leave at a flush than has come and is still there.
        const double staying =
            (in.duringWindow + in.atFlush) / runLength - in.duringWindow * std::min(rate, 1 / runLength);
        const double resident = bucketsInUse(table.traits.groups, buckets);
        const Outflow out = outflows.emplace_back(
            Outflow{in.duringWindow * rate, std::min(resident + in.atFlush * collisionRate(groups, buckets), staying),
                    restless / groups});

        windowCost += probe * in.duringWindow + (table.isQuery ? eviction * out.duringWindow : 0);
        result.flushCost += probe * (in.atFlush + sweepShare * buckets) + (table.isQuery ? eviction * out.atFlush : 0);
    }
    result.rowCost = (windowCost + result.flushCost) / workload.rows;
    return result;
}

} // namespace milliard::aggregate
