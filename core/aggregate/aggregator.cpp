#include "core/aggregate/aggregator.h"

#include "core/aggregate/estimates.h"
#include "core/aggregate/feeding_tree.h"
#include "core/aggregate/planner.h"
#include "core/base/error.h"
#include "core/expr/compile.h"

#include <unordered_map>

namespace milliard {

using namespace aggregate;

namespace {

/// Planning costs a few times as much as aggregating its sample, so it takes about one row in so many.
constexpr std::int64_t rowsPerSampled = 32;
constexpr std::int64_t fewestSampled = 1 << 13;
constexpr std::int64_t mostSampled = 1 << 16;

/// A change of the cost from one window to the next that calls for a new plan, if the window has enough rows to tell.
constexpr double mostDrift = 1.25;
constexpr std::int64_t fewestRowsForDrift = 1024;

} // namespace

struct alignas(64) Aggregator::Worker {
    Records batch;
    /// One for each query.
    std::vector<ExactTable> exact;
    std::optional<FeedingTree> tree;
    std::vector<Chunk> values;
    /// Its parts of the sample.
    std::vector<RecordSpan> sampled;
    std::int64_t rows = 0;
};

Aggregator::Aggregator(const AggregateRequest& request, const TableInfo& table, Setting setting)
    : m_setting(std::move(setting)), m_groupings(request.groupings.size()),
      m_mostGroups(std::min(request.mostGroups, limits::groups)), m_codec(request, table, m_setting.workers),
      m_sampleSize(std::clamp(m_setting.rows / rowsPerSampled, fewestSampled, mostSampled)),
      m_sample(m_codec.shapeOf(0).columns(), m_sampleSize + batchSize) {
    for (const Expression& input : inputs()) {
        m_steps.push_back(compile(input, table));
    }
    if (!m_setting.planner) {
        m_setting.planner = request.allowsPhantoms ? planGreedily : planWithoutPhantoms;
    }

    std::size_t leastBytes = 0;
    for (std::size_t grouping = 0; grouping < m_groupings; ++grouping) {
        if (const KeySet keys = m_codec.keysOf(grouping); placeOf(keys) == m_workload.queries.size()) {
            m_workload.queries.push_back(keys);
            leastBytes += m_codec.shapeOf(keys).bucketWords() * sizeof(Word);
        }
    }
    m_workload.memoryBytes = request.memoryBytes > 0 ? request.memoryBytes : std::max(cacheBytes(), leastBytes);
    m_workload.stallBudget = 1e9 * m_setting.stallSeconds;
    if (m_workload.memoryBytes < leastBytes || m_workload.memoryBytes > limits::aggregateBytes) {
        fail("these group-bys need a memory of {} bytes to {} GiB, not {}", leastBytes, limits::aggregateBytes >> 30,
             m_workload.memoryBytes);
    }

    while (m_workers.size() < m_setting.workers) {
        auto worker = std::make_unique<Worker>(Worker{Records(m_codec.shapeOf(0).columns(), batchSize)});
        for (const KeySet keys : m_workload.queries) {
            worker->exact.emplace_back(m_codec.shapeOf(keys), m_workers.size());
        }
        m_workers.push_back(std::move(worker));
    }
}

Aggregator::~Aggregator() = default;

std::size_t Aggregator::placeOf(KeySet query) const {
    return static_cast<std::size_t>(std::ranges::find(m_workload.queries, query) - m_workload.queries.begin());
}

void Aggregator::add(Frame& frame, std::size_t worker) {
    std::vector<Chunk>& values = m_workers[worker]->values;
    values.resize(m_steps.size());
    std::ranges::transform(m_steps, values.begin(), [&](const StepPtr& step) { return frame.evaluate(*step); });
    add(values, worker);
}

void Aggregator::add(std::span<const Chunk> values, std::size_t worker) {
    Worker& own = *m_workers[worker];
    own.rows += static_cast<std::int64_t>(values[0].size);
    m_codec.encode(values, worker, own.batch, [&] { submit(own); });
    checkGroups(own);
}

void Aggregator::checkGroups(const Worker& worker) const {
    for (std::size_t query = 0; query < worker.exact.size(); ++query) {
        if (worker.exact[query].size() > m_mostGroups) {
            m_codec.failForTooManyGroups(m_workload.queries[query]);
        }
    }
}

void Aggregator::submit(Worker& worker) {
    const RecordSpan rows = worker.batch.all();
    if (!m_isSampling || !sample(worker, rows)) {
        startTree(worker);
        worker.tree->add(rows);
    }
    worker.batch.clear();
}

bool Aggregator::sample(Worker& worker, const RecordSpan& rows) {
    const std::lock_guard lock(m_mutex);
    if (!m_isSampling) {
        return false;
    }
    const bool waits = m_plan.empty();
    worker.sampled.push_back({m_sample.endOf(0), m_sample.all().pitch, rows.size});
    m_sample.append(rows);
    if (m_sample.size() >= m_sampleSize) {
        if (waits) {
            plan(static_cast<double>(std::max(m_setting.rows, static_cast<std::int64_t>(m_sample.size()))));
            startTree(worker);
            worker.tree->add(m_sample.all());
        }
        m_isSampling = false;
    }
    return waits;
}

void Aggregator::startSampling() {
    for (const std::unique_ptr<Worker>& worker : m_workers) {
        worker->sampled.clear();
    }
    m_sample.clear();
    m_isSampling = true;
}

void Aggregator::plan(double rows) {
    m_workload.rows = std::max(rows / static_cast<double>(m_workers.size()), 1.0);
    // Runs show only in one worker's rows.
    Records sample(m_codec.shapeOf(0).columns(), m_sample.size());
    for (const std::unique_ptr<Worker>& worker : m_workers) {
        std::ranges::for_each(worker->sampled, [&](const RecordSpan& part) { sample.append(part); });
    }
    std::unordered_map<KeySet, Traits> known;
    Workload workload = m_workload;
    workload.traitsOf = [&](KeySet keys) {
        const auto [entry, isNew] = known.try_emplace(keys);
        return isNew ? entry->second = estimateTraits(sample.all(), m_codec.shapeOf(keys), workload.rows)
                     : entry->second;
    };

    double groups = 0;
    for (const KeySet query : workload.queries) {
        groups += workload.traitsOf(query).groups;
    }
    workload.costs = m_setting.costs ? *m_setting.costs : calibrate(m_codec.shapeOf(workload.queries[0]), groups);
    m_workload.costs = workload.costs;
    m_plan = m_setting.planner(workload);
}

void Aggregator::startTree(Worker& worker) {
    if (!worker.tree) {
        worker.tree.emplace(
            m_plan, [this](KeySet keys) { return m_codec.shapeOf(keys); },
            [&](KeySet query) -> ExactTable& { return worker.exact[placeOf(query)]; });
    }
}

void Aggregator::gather() {
    Worker& first = *m_workers[0];
    for (const std::unique_ptr<Worker>& worker : m_workers) {
        if (worker->batch.size() > 0) {
            submit(*worker);
        }
    }
    if (m_plan.empty()) {
        plan(static_cast<double>(m_sample.size()));
        startTree(first);
        first.tree->add(m_sample.all());
    }
    for (const std::unique_ptr<Worker>& worker : m_workers) {
        if (worker->tree) {
            worker->tree->flush();
        }
    }
    for (const std::unique_ptr<Worker>& other : std::span(m_workers).subspan(1)) {
        for (std::size_t query = 0; query < first.exact.size(); ++query) {
            first.exact[query].take(other->exact[query]);
        }
        first.rows += std::exchange(other->rows, 0);
    }
    checkGroups(first);
}

Aggregates Aggregator::result(double scale) {
    const bool hadPlan = !m_plan.empty();
    Aggregates soFar = collect(scale);
    if (!hadPlan && m_isSampling) {
        // The plan was for a few rows, and many may follow.
        m_probesBefore = soFar.work.probes;
        m_evictionsBefore = soFar.work.evictions;
        m_workers[0]->tree.reset();
        m_plan.clear();
        startSampling();
    }
    return soFar;
}

Aggregates Aggregator::collect(double scale) {
    gather();
    Aggregates result{std::llround(static_cast<double>(m_workers[0]->rows) * scale), {}, work()};
    for (std::size_t grouping = 0; grouping < m_groupings; ++grouping) {
        const Records groups = m_workers[0]->exact[placeOf(m_codec.keysOf(grouping))].groups();
        result.groups.push_back(m_codec.decode(grouping, groups.all(), scale));
    }
    return result;
}

AggregateWork Aggregator::work() const {
    const Forecast expected = forecast(m_plan, m_workload);
    AggregateWork work{.probes = m_probesBefore,
                       .evictions = m_evictionsBefore,
                       .probeCost = m_workload.costs.probe,
                       .evictionCost = m_workload.costs.eviction,
                       .rowCost = expected.rowCost,
                       .flushCost = expected.flushCost};
    for (std::size_t place = 0; place < m_plan.size(); ++place) {
        const PlannedTable& planned = m_plan[place];
        AggregateWork::HashTable table{m_codec.namesOf(planned.keys),
                                       planned.parent,
                                       !planned.isQuery,
                                       planned.buckets,
                                       planned.buckets * planned.traits.bucketBytes,
                                       planned.traits.groups,
                                       runLengthIn(m_plan, planned),
                                       expected.rates[place]};
        for (const std::unique_ptr<Worker>& worker : m_workers) {
            const FeedingTree::Counts counts = worker->tree ? worker->tree->counts(place) : FeedingTree::Counts();
            table.probes += counts.probes;
            table.collisions += counts.collisions;
            work.evictions += counts.evictions;
        }
        work.probes += table.probes;
        work.tables.push_back(std::move(table));
    }
    return work;
}

Aggregates Aggregator::endWindow() {
    Aggregates window = collect(1);
    const double rowCost = window.work.countedCost() / static_cast<double>(std::max<std::int64_t>(window.rows, 1));
    const bool hasDrifted = window.rows >= fewestRowsForDrift && m_lastRowCost > 0 &&
                            std::max(rowCost / m_lastRowCost, m_lastRowCost / rowCost) > mostDrift;
    const bool wasMisjudged =
        std::abs(std::log2(static_cast<double>(window.rows + fewestRowsForDrift) /
                           (m_workload.rows * static_cast<double>(m_workers.size()) + fewestRowsForDrift))) > 1;
    m_rowsSincePlan += window.rows;
    const bool isDue =
        m_rowsSincePlan >= rowsPerSampled * std::max(static_cast<std::int64_t>(m_sample.size()), fewestRowsForDrift);
    const bool plansAnew = hasDrifted || wasMisjudged || isDue;

    if (plansAnew) {
        plan(static_cast<double>(window.rows));
        m_rowsSincePlan = 0;
    }
    m_lastRowCost = plansAnew ? 0 : rowCost;
    for (const std::unique_ptr<Worker>& worker : m_workers) {
        worker->rows = 0;
        std::ranges::for_each(worker->exact, &ExactTable::clear);
        if (plansAnew) {
            worker->tree.reset();
        } else if (worker->tree) {
            worker->tree->resetCounts();
        }
    }
    m_probesBefore = m_evictionsBefore = 0;
    m_codec.forgetTexts();
    startSampling();
    return window;
}

void Aggregator::takeOver(Aggregator& earlier) {
    earlier.gather();
    m_codec.inheritTexts(earlier.m_codec);
    Worker& from = *earlier.m_workers[0];
    for (std::size_t query = 0; query < from.exact.size(); ++query) {
        const Records groups = from.exact[query].groups();
        m_workers[0]->exact[query].add(m_codec.convert(earlier.m_codec, m_workload.queries[query], groups.all()).all());
    }
    m_workers[0]->rows += from.rows;
}

} // namespace milliard
