#pragma once

#include "core/aggregate/cost_model.h"
#include "core/aggregate/record_codec.h"
#include "core/expr/frame.h"

#include <atomic>
#include <mutex>

namespace milliard {

/// Answers an AggregateRequest in two levels. Each worker has small tables that stay in its cache, and exact ones for
/// what those evict. The first rows wait until they are a sample to plan by.
class Aggregator {
public:
    struct Setting {
        std::size_t workers = 1;
        /// About how many will come before the first result.
        std::int64_t rows = 0;
        /// The longest that the flush of a window may take.
        double stallSeconds = HUGE_VAL;
        /// In place of the usual planner, and of timing this machine.
        std::function<aggregate::Plan(const aggregate::Workload&)> planner;
        std::optional<aggregate::Costs> costs;
    };

    /// These throw Error for a request that makes no sense or passes a limit.
    Aggregator(const AggregateRequest& request, const TableInfo& table, Setting setting);
    Aggregator(const AggregateRequest& request, const TableInfo& table, std::size_t workers)
        : Aggregator(request, table, {workers, table.rows}) {}
    ~Aggregator();

    void add(Frame& frame, std::size_t worker);
    /// The same with a chunk for each of inputs(), of any length.
    void add(std::span<const Chunk> values, std::size_t worker);
    const std::vector<Expression>& inputs() const { return m_codec.inputs(); }

    // The others are not for while a worker is adding.

    /// Of the rows so far, with counts and sums multiplied by `scale`.
    Aggregates result(double scale = 1);
    /// The result, after which it starts afresh, and plans anew if the rows have changed or it has been a while.
    Aggregates endWindow();

    /// Goes on from one for the same request on columns of narrower types. Throws Error if a value would change.
    void takeOver(Aggregator& earlier);

private:
    struct Worker;

    void submit(Worker& worker);
    /// Returns whether they wait in the sample for a plan.
    bool sample(Worker& worker, const aggregate::RecordSpan& rows);
    void startSampling();
    void plan(double rows);
    void startTree(Worker& worker);
    /// Brings all that was added into the first worker's exact tables.
    void gather();
    Aggregates collect(double scale);
    void checkGroups(const Worker& worker) const;
    std::size_t placeOf(aggregate::KeySet query) const;
    AggregateWork work() const;

    Setting m_setting;
    std::size_t m_groupings;
    std::size_t m_mostGroups;
    aggregate::RecordCodec m_codec;
    std::vector<StepPtr> m_steps;
    std::vector<std::unique_ptr<Worker>> m_workers;

    /// For all below.
    std::mutex m_mutex;
    std::size_t m_sampleSize;
    aggregate::Records m_sample;
    std::atomic<bool> m_isSampling = true;
    aggregate::Workload m_workload;
    aggregate::Plan m_plan;
    std::int64_t m_rowsSincePlan = 0;
    /// As counted in the last window; 0 if that had another plan.
    double m_lastRowCost = 0;
    /// Of this window, under plans that were dropped.
    std::int64_t m_probesBefore = 0;
    std::int64_t m_evictionsBefore = 0;
};

} // namespace milliard
