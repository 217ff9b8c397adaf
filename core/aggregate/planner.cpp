#include "core/aggregate/planner.h"

#include <bit>
#include <functional>
#include <numeric>
#include <set>

namespace milliard::aggregate {
namespace {

/// Of a supernode's memory, for a feeder that is only meant to merge runs.
constexpr double shareForRuns = 0.125;
/// Passing evictions on takes a little time that the model leaves out, so phantoms must be expected to save so much.
constexpr double leastSaving = 0.08;
/// Each costs a look at the sample.
constexpr std::size_t mostCandidates = 64;

bool holds(std::span<const KeySet> sets, KeySet keys) {
    return std::ranges::find(sets, keys) != sets.end();
}

Plan linked(const Workload& workload, std::span<const KeySet> feeders) {
    std::vector<KeySet> all = workload.queries;
    std::ranges::copy_if(feeders, std::back_inserter(all), [&](KeySet keys) { return !holds(workload.queries, keys); });
    std::ranges::stable_sort(all, std::greater(), [](KeySet keys) { return std::popcount(keys); });

    Plan plan;
    std::vector<std::size_t> feederPlaces;
    for (const KeySet keys : all) {
        PlannedTable table{keys, holds(workload.queries, keys), std::nullopt, workload.traitsOf(keys)};
        for (const std::size_t place : feederPlaces) {
            if (isWithin(keys, plan[place].keys) &&
                (!table.parent || plan[place].traits.groups <= plan[*table.parent].traits.groups)) {
                table.parent = place;
            }
        }
        if (holds(feeders, keys)) {
            feederPlaces.push_back(plan.size());
        }
        plan.push_back(table);
    }
    return plan;
}

std::size_t leastBytesOf(const Plan& plan) {
    return std::transform_reduce(plan.begin(), plan.end(), std::size_t{0}, std::plus(),
                                 [](const PlannedTable& table) { return table.traits.bucketBytes; });
}

struct Priced {
    Plan plan;
    double cost = HUGE_VAL;
    bool stalls = true;

    bool isBetterThan(const Priced& other) const {
        return std::pair(stalls, cost) < std::pair(other.stalls, other.cost);
    }
};

/// Multiplies `setting` by `factor` for as long as that gives a better plan, up to so many times.
template <class Attempt>
Priced improved(Priced best, double setting, double factor, int times, const Attempt& attempt) {
    for (; times > 0; --times) {
        Priced next = attempt(setting *= factor);
        if (!next.isBetterThan(best)) {
            break;
        }
        best = std::move(next);
    }
    return best;
}

/// With all of the memory, unless less is cheaper, as in a short window, or keeps the flush within its budget.
/// No one slope fits where collisions are common, so those around the usual one are tried too.
Priced priced(Plan plan, const Workload& workload) {
    const auto withBytes = [&](double bytes) {
        const auto withSlope = [&](double slope) {
            shareMemory(plan, static_cast<std::size_t>(bytes), workload.costs, slope);
            const Forecast expected = forecast(plan, workload);
            const bool stalls = expected.flushCost > workload.stallBudget;
            return Priced{plan, stalls ? expected.flushCost : expected.rowCost, stalls};
        };
        constexpr int mostSteps = 6;
        const Priced flatter = improved(withSlope(collisionSlope), collisionSlope, 0.25, mostSteps, withSlope);
        return improved(flatter, collisionSlope, 4, mostSteps, withSlope);
    };
    const auto bytes = static_cast<double>(workload.memoryBytes);
    const int halvings = std::ilogb(bytes / static_cast<double>(leastBytesOf(plan)));
    return halvings < 0 ? Priced() : improved(withBytes(bytes), bytes, 0.5, halvings, withBytes);
}

/// A table with far more groups than buckets collides whatever its share, which may do more for the others.
Plan withHopelessGivenUp(Priced best, const Workload& workload) {
    for (std::size_t place = 0; place < best.plan.size(); ++place) {
        if (best.plan[place].traits.groups > static_cast<double>(best.plan[place].buckets)) {
            Plan plan = best.plan;
            plan[place].isGivenUp = true;
            Priced next = priced(std::move(plan), workload);
            best = next.isBetterThan(best) ? std::move(next) : best;
        }
    }
    return best.plan;
}

} // namespace

Plan arrange(const Workload& workload, std::span<const KeySet> feeders) {
    std::vector<KeySet> kept(feeders.begin(), feeders.end());
    for (;;) {
        Plan plan = linked(workload, kept);
        const auto idle = std::ranges::find_if(plan, [&](const PlannedTable& table) {
            const std::optional place = static_cast<std::size_t>(&table - plan.data());
            return !table.isQuery && std::ranges::count(plan, place, &PlannedTable::parent) < 2;
        });
        if (idle == plan.end()) {
            return plan;
        }
        std::erase(kept, idle->keys);
    }
}

std::vector<KeySet> candidateFeeders(const Workload& workload, const Plan& plan) {
    std::set<KeySet> unions;
    for (const KeySet query : workload.queries) {
        for (const KeySet earlier :
             unions.size() <= mostCandidates ? std::vector(unions.begin(), unions.end()) : std::vector<KeySet>()) {
            unions.insert(earlier | query);
        }
        unions.insert(query);
    }
    if (unions.size() <= mostCandidates) {
        return {unions.begin(), unions.end()};
    }

    // Pairs of tables that have one parent, those with the fewest groups first; and all keys together.
    std::vector<std::pair<double, KeySet>> pairs;
    for (std::size_t first = 0; first < plan.size(); ++first) {
        for (const PlannedTable& second : std::span(plan).first(first)) {
            if (second.parent == plan[first].parent) {
                pairs.emplace_back(plan[first].traits.groups * second.traits.groups, plan[first].keys | second.keys);
            }
        }
    }
    std::ranges::sort(pairs);
    unions = {std::reduce(workload.queries.begin(), workload.queries.end(), KeySet{0}, std::bit_or())};
    for (const auto& pair : std::span(pairs).first(std::min(pairs.size(), mostCandidates / 4))) {
        unions.insert(pair.second);
    }
    return {unions.begin(), unions.end()};
}

void shareMemory(Plan& plan, std::size_t memoryBytes, Costs costs, double slope) {
    // In s bytes a table collides at about μw/s, where its weight w is its groups times a bucket's bytes, over the
    // length of its runs. A supernode is a table with all below it, and weighs as much as they do together.
    struct Family {
        double weight = 0;
        double children = 0;
        double sumOfRoots = 0;
        double childBytes = 0;
    };
    std::vector<Family> families(plan.size());
    Family top{.childBytes = static_cast<double>(memoryBytes)};
    const auto familyAbove = [&](const PlannedTable& table) -> Family& {
        return table.parent ? families[*table.parent] : top;
    };

    for (std::size_t place = plan.size(); place-- > 0;) {
        const PlannedTable& table = plan[place];
        const auto bucketBytes = static_cast<double>(table.traits.bucketBytes);
        const double groups = table.isGivenUp ? 1 : std::max(table.traits.groups, 1.0);
        families[place].weight += groups * bucketBytes / runLengthIn(plan, table);
        Family& above = familyAbove(table);
        above = {above.weight + families[place].weight, above.children + 1,
                 above.sumOfRoots + std::sqrt(families[place].weight), above.childBytes};
        top.childBytes -= bucketBytes;
    }

    for (std::size_t place = 0; place < plan.size(); ++place) {
        PlannedTable& table = plan[place];
        Family& family = families[place];
        const Family& above = familyAbove(table);
        const double bytes = std::max(above.childBytes, 0.0) * std::sqrt(family.weight) / above.sumOfRoots;
        if (family.children > 0) {
            // If its children share B of its M bytes by √w, each of its collisions costs k + a/B. Their number goes
            // with 1/(M − B), and the product is least where kB² + 2aB − aM = 0.
            const double k = family.children * costs.probe + (table.isQuery ? costs.eviction : 0);
            const double a = slope * costs.eviction * family.sumOfRoots * family.sumOfRoots;
            family.childBytes =
                table.isGivenUp ? bytes * (1 - shareForRuns) : bytes / (1 + std::sqrt(1 + k * bytes / a));
        }
        table.buckets = 1 + static_cast<std::size_t>(bytes - family.childBytes) / table.traits.bucketBytes;
    }
}

Plan planWithoutPhantoms(const Workload& workload) {
    return withHopelessGivenUp(priced(arrange(workload, {}), workload), workload);
}

Plan planGreedily(const Workload& workload) {
    const Priced plain = priced(arrange(workload, {}), workload);
    Priced best = plain;
    for (std::vector<KeySet> feeders;;) {
        std::optional<KeySet> chosen;
        for (const KeySet candidate : candidateFeeders(workload, best.plan)) {
            if (holds(feeders, candidate)) {
                continue;
            }
            feeders.push_back(candidate);
            if (Priced next = priced(arrange(workload, feeders), workload); !next.stalls && next.isBetterThan(best)) {
                best = std::move(next);
                chosen = candidate;
            }
            feeders.pop_back();
        }
        if (!chosen) {
            const bool pays = plain.stalls || best.cost < (1 - leastSaving) * plain.cost;
            return withHopelessGivenUp(pays ? best : plain, workload);
        }
        feeders.push_back(*chosen);
    }
}

} // namespace milliard::aggregate
