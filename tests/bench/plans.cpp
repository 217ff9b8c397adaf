// Holds the cost model and the planner of many group-bys against what happens, and against other planners. It prints
// Markdown. usage: plans FILE      FILE has the columns A, B, C and D; aggregate.py writes such files.

#include "core/aggregate/aggregator.h"
#include "core/aggregate/planner.h"
#include "core/formats/formats.h"
#include "core/scan/scan_driver.h"

#include <fmt/ranges.h>
#include <iostream>
#include <map>

using namespace milliard;
using namespace milliard::aggregate;

namespace {

using Planner = std::function<Plan(const Workload&)>;

/// The paper's upper level is another process, and an eviction costs it 50 probes.
constexpr Costs papersCosts{1, 50};
constexpr std::array<std::size_t, 4> memories{16 << 10, 64 << 10, 256 << 10, 1 << 20};
const std::vector<std::vector<std::string>> querySets{{"A", "B", "C", "D"}, {"AB", "BC", "BD", "CD"}};

double costOf(const Plan& plan, const Workload& workload) {
    return forecast(plan, workload).rowCost;
}

void shareByPower(Plan& plan, std::size_t memoryBytes, double power) {
    double bytes = 0;
    for (const PlannedTable& table : plan) {
        bytes += std::pow(table.traits.groups, power) * static_cast<double>(table.traits.bucketBytes);
    }
    for (PlannedTable& table : plan) {
        const double buckets = std::pow(table.traits.groups, power) * static_cast<double>(memoryBytes) / bytes;
        table.buckets = std::max<std::size_t>(static_cast<std::size_t>(buckets), 1);
    }
}

/// Moves memory between each two tables, in ever smaller steps, while that lowers the cost.
void polish(Plan& plan, const Workload& workload) {
    double cost = costOf(plan, workload);
    for (std::size_t step = workload.memoryBytes / 2; step >= workload.memoryBytes / 1024;) {
        const double before = cost;
        for (PlannedTable& giver : plan) {
            for (PlannedTable& taker : plan) {
                const std::size_t given = std::min(step / giver.traits.bucketBytes, giver.buckets - 1);
                const std::size_t taken = given * giver.traits.bucketBytes / taker.traits.bucketBytes;
                giver.buckets -= given;
                taker.buckets += taken;
                if (const double moved = costOf(plan, workload); moved < cost) {
                    cost = moved;
                } else {
                    taker.buckets -= taken;
                    giver.buckets += given;
                }
            }
        }
        step /= cost < before * 0.9999 ? 1 : 2;
    }
}

/// Every set of phantoms, each with the best share of the memory that is found from three starts.
Plan planExhaustively(const Workload& workload) {
    std::vector<KeySet> candidates = candidateFeeders(workload, {});
    std::erase_if(candidates, [&](KeySet keys) { return std::ranges::count(workload.queries, keys) > 0; });
    Plan best = planGreedily(workload);
    for (std::size_t chosen = 0; chosen < std::size_t{1} << candidates.size(); ++chosen) {
        std::vector<KeySet> feeders;
        for (std::size_t place = 0; place < candidates.size(); ++place) {
            if ((chosen >> place & 1) != 0) {
                feeders.push_back(candidates[place]);
            }
        }
        Plan plan = arrange(workload, feeders);
        for (int start = 0; start < 3 && plan.size() == workload.queries.size() + feeders.size(); ++start) {
            start == 0 ? shareMemory(plan, workload.memoryBytes, workload.costs)
                       : shareByPower(plan, workload.memoryBytes, start / 2.0);
            polish(plan, workload);
            best = costOf(plan, workload) < costOf(best, workload) ? plan : best;
        }
    }
    return best;
}

/// Adds the feeder with the best `merit` for as long as one has any. `share` returns the bytes that it has handed out.
Plan addFeeders(const Workload& workload, const std::function<double(Plan&)>& share, bool isPerByte) {
    Plan best = arrange(workload, {});
    double bytes = share(best);
    for (std::vector<KeySet> feeders;;) {
        double bestMerit = 0;
        std::vector<KeySet> chosen;
        for (const KeySet candidate : candidateFeeders(workload, best)) {
            std::vector<KeySet> more = feeders;
            more.push_back(candidate);
            Plan plan = arrange(workload, more);
            const double needed = share(plan);
            const double merit =
                (costOf(best, workload) - costOf(plan, workload)) / (isPerByte ? std::max(needed - bytes, 1.0) : 1);
            if (merit > bestMerit && needed <= static_cast<double>(workload.memoryBytes) &&
                std::ranges::count(feeders, candidate) == 0) {
                bestMerit = merit;
                chosen = more;
            }
        }
        if (chosen.empty()) {
            return best;
        }
        feeders = chosen;
        best = arrange(workload, feeders);
        bytes = share(best);
    }
}

/// Greedy like GCSL, but memory goes with a power of the groups.
Planner inProportion(double power) {
    return [power](const Workload& workload) {
        const auto share = [&](Plan& plan) {
            shareByPower(plan, workload.memoryBytes, power);
            return 0.0;
        };
        return addFeeders(workload, share, false);
    };
}

/// Each table has φ buckets for each group, and what is left in the end goes with the groups. φ is the best of many.
Plan planBySpace(const Workload& workload) {
    Plan best;
    for (int step = -16; step <= 8; ++step) {
        const auto share = [phi = std::exp2(step / 2.0)](Plan& plan) {
            double bytes = 0;
            for (PlannedTable& table : plan) {
                table.buckets = static_cast<std::size_t>(std::ceil(phi * table.traits.groups));
                bytes += static_cast<double>(table.buckets * table.traits.bucketBytes);
            }
            return bytes;
        };
        Plan plan = addFeeders(workload, share, true);
        shareByPower(plan, workload.memoryBytes, 1);
        best = best.empty() || costOf(plan, workload) < costOf(best, workload) ? plan : best;
    }
    return best;
}

class Trial {
public:
    Trial(const Table& table, const std::vector<std::string>& queries, std::size_t memoryBytes)
        : m_table(table), m_request{.memoryBytes = memoryBytes},
          m_label(fmt::format("| {} | {}K |", fmt::join(queries, " "), memoryBytes >> 10)) {
        for (const std::string& query : queries) {
            std::ranges::transform(query, std::back_inserter(m_request.groupings.emplace_back()),
                                   [](char letter) { return Expression::named(std::string(1, letter)); });
        }
    }

    /// The model is of the average hash function. How many groups collide under ours is a matter of chance, which the
    /// second figure leaves out by taking only tables where they are many.
    void printRates() const {
        constexpr double manyGroups = 500;
        fmt::print("{}", m_label);
        for (const Planner& planner : {Planner(planWithoutPhantoms), Planner(planGreedily)}) {
            double predicted = 0;
            double observed = 0;
            std::optional<double> worst;
            for (const AggregateWork::HashTable& table : run(planner, papersCosts).tables) {
                predicted += table.predictedRate * static_cast<double>(table.probes);
                observed += static_cast<double>(table.collisions);
                const double error = table.predictedRate / table.observedRate() - 1;
                if (table.predictedRate * table.runLength * table.estimatedGroups >= manyGroups &&
                    std::abs(error) >= std::abs(worst.value_or(0))) {
                    worst = error;
                }
            }
            fmt::print(" {} | {} |",
                       observed > 0 ? fmt::format("{:+.0f}%", 100 * (predicted / observed - 1)) : "no collisions",
                       worst ? fmt::format("{:+.0f}%", 100 * *worst) : "");
        }
        fmt::print("\n");
    }

    void printPlanners(std::optional<Costs> costs) const {
        const AggregateWork ours = run(planGreedily, costs);
        const AggregateWork best = run(planExhaustively, costs);
        fmt::print("{} {} | {:.2f} | {:.2f} |", m_label, treeText(ours, std::nullopt), ours.rowCost / best.rowCost,
                   ours.countedCost() / best.countedCost());
        for (const Planner& other :
             {inProportion(1), inProportion(0.5), Planner(planBySpace), Planner(planWithoutPhantoms)}) {
            fmt::print(" {:.2f} |", run(other, costs).countedCost() / ours.countedCost());
        }
        fmt::print("\n");
    }

private:
    /// As the paper writes them: ABC(A B C) D.
    static std::string treeText(const AggregateWork& work, std::optional<std::size_t> parent) {
        std::vector<std::string> children;
        for (std::size_t place = 0; place < work.tables.size(); ++place) {
            if (work.tables[place].parent == parent) {
                const std::string below = treeText(work, place);
                children.push_back(fmt::format("{}{}", fmt::join(work.tables[place].keys, ""),
                                               below.empty() ? "" : "(" + below + ")"));
            }
        }
        return fmt::format("{}", fmt::join(children, " "));
    }

    AggregateWork run(const Planner& planner, std::optional<Costs> costs) const {
        Aggregator aggregator(m_request, m_table.info, {.rows = m_table.info.rows, .planner = planner, .costs = costs});
        Frame frame(m_table);
        ScanShape().forEachChunk({0, static_cast<std::size_t>(m_table.info.rows)}, [&](RowRange chunk) {
            frame.moveTo(chunk);
            aggregator.add(frame, 0);
        });
        return aggregator.result().work;
    }

    const Table& m_table;
    AggregateRequest m_request;
    std::string m_label;
};

} // namespace

int main(int argc, char** argv) try {
    const Executor executor(1);
    const auto table = openTables(Source::parse(argc == 2 ? argv[1] : ""), Tables::First, executor).front().table;
    const auto printAll = [&](std::string_view heading, const std::function<void(const Trial&)>& print) {
        fmt::print("| Queries | M | {} |\n|", heading);
        for (auto column = std::ranges::count(heading, '|') + 3; column > 0; --column) {
            fmt::print("---|");
        }
        fmt::print("\n");
        for (const std::vector<std::string>& queries : querySets) {
            for (const std::size_t memoryBytes : memories) {
                print(Trial(*table, queries, memoryBytes));
            }
        }
        fmt::print("\n");
    };

    printAll("Error of the collisions without phantoms: all | worst large table | With: all | worst large table",
             &Trial::printRates);
    const std::string ratios =
        "GCSL / exhaustive, modelled | counted | ∝ g / GCSL | ∝ √g / GCSL | by space / GCSL | no phantoms / GCSL";
    printAll("Plan for c2 = 50 c1 | " + ratios, [](const Trial& trial) { trial.printPlanners(papersCosts); });
    printAll("Plan for this machine | " + ratios, [](const Trial& trial) { trial.printPlanners(std::nullopt); });
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
