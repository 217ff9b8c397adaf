#include "core/engine/inquiry.h"

#include "core/engine/workshop.h"
#include "core/expr/compile.h"
#include "core/expr/row_list.h"

namespace milliard {
namespace {

/// Small runs all over the table: a first picture of a cold file, in a time that does not depend on its size.
constexpr ScanShape glimpseRun{256, 1, 1};
constexpr std::int64_t glimpseRuns = 1024;

/// Returns how many rows it has seen.
std::int64_t feed(const Reducer& reducer, const Table& table, const RowFilter& filter, ScanShape shape,
                  std::int64_t mostBlocks, const Executor& executor) {
    std::vector<std::optional<Frame>> frames(executor.workers());
    ScanDriver driver(table.info.rows, shape, executor);
    const auto visit = [&](RowRange block, std::size_t worker) {
        Frame& frame = frames[worker] ? *frames[worker] : frames[worker].emplace(table);
        BlockWalk(filter, shape, block).run(frame, [&](Frame& chosen) { reducer.add(chosen, worker); });
    };
    return driver.advance(std::min(mostBlocks, driver.blockCount()), visit).rows;
}

/// A little wider than the range, whose ends may have been rounded.
Expression isWithin(const Expression& value, Interval range) {
    const double margin = (std::abs(range.low) + std::abs(range.high)) * 0x1p-50;
    return Expression::call("from",
                            {value, Expression::literal(range.low - margin), Expression::literal(range.high + margin)});
}

bool hasNumberBins(const Axis& axis) {
    return !std::holds_alternative<CategoryBins>(axis.bins);
}

/// Null while there is none, and for a query that lists rows, whose numbers a sample does not keep.
std::shared_ptr<const Table> sampleFor(const Query& query, const Table& table, Surveys& surveys) {
    const bool mayListRows = query.serialised().find(std::string(rowListFunction) + "(") != std::string::npos;
    return mayListRows ? nullptr : surveys.sampleOf(table, query.columns());
}

} // namespace

Inquiry::Inquiry(Workshop& shop, std::shared_ptr<const Table> table, Query query, Reply reply)
    : m_shop(shop), m_table(std::move(table)), m_query(std::move(query)), m_reply(std::move(reply)) {}

void Inquiry::start() {
    post(replyLane(), m_query.mayReuse ? &Inquiry::begin : &Inquiry::scan);
}

void Inquiry::startPreparing() {
    m_shop.scheduler.post(Lane::Search, Reply::ofChore(m_query.watching), [self = shared_from_this()] {
        self->recognisePlane();
        self->prepare(Lane::Background);
    });
}

void Inquiry::post(Lane lane, Stage stage, std::chrono::milliseconds delay) {
    const auto work = [self = shared_from_this(), stage] {
        try {
            (*self.*stage)();
        } catch (const DamagedIndex& damage) {
            self->m_shop.indexer.discard(damage.key);
            self->start();
        }
    };
    m_shop.scheduler.post(lane, m_reply, work, delay);
}

void Inquiry::begin() {
    m_table->checkIntact();
    if (std::optional<Result> counts = m_shop.brushPhantoms.answer(m_query)) {
        send({.way = Answer::Way::Phantom}, std::move(*counts));
        return;
    }
    if (grid() != nullptr && answerFromSums()) {
        return;
    }
    m_plan.emplace(m_shop, m_query.table, m_query.where, window());
    m_shop.brushPhantoms.noteMiss(m_query, m_plan->expectedRows());
    const bool isLarge = m_shop.isLarge(*m_table);
    if (m_query.isProvisional && isLarge && m_plan->expectedRows() > m_shop.tuning.sampleRows) {
        sendEstimate();
        m_query.isProvisional = false;
        // Should the hand rest, the answer may still be replaced, so it is worth no preparation.
        m_query.watching = {};
        post(replyLane(), &Inquiry::begin, m_shop.tuning.holdOff);
        return;
    }
    if (m_query.wantsEstimates && isLarge && !m_plan->isShort() && m_estimatesFrom == HUGE_VAL) {
        sendEstimate();
    }
    post(Lane::Search, &Inquiry::scan);
}

void Inquiry::recognisePlane() {
    const auto isLattice = [](const Axis& axis) { return std::holds_alternative<LatticeBins>(axis.bins); };
    if (grid()->axes.size() == 2 && std::ranges::all_of(grid()->axes, isLattice)) {
        m_plane.emplace(m_table, grid()->axes[0], grid()->axes[1], m_query.where);
    }
    if (const auto totals = m_shop.cache.find<const Totals>(totalsKey())) {
        m_totals = *totals;
    }
}

bool Inquiry::answerFromSums() {
    recognisePlane();
    const Indexer::IndexPtr index =
        m_plane && m_shop.isLarge(*m_table) ? m_shop.indexer.find(*m_plane, m_query.watching) : nullptr;
    if (index) {
        m_totals = index->totals();
    } else if (m_plane && m_query.where && m_shop.isLarge(*m_table)) {
        // The whole table's index still finds the rows in view, once it has been fetched from the disk.
        m_shop.indexer.find(Plane(m_table, grid()->axes[0], grid()->axes[1], {}), m_query.watching);
    }
    Answer answer{.way = Answer::Way::Summed};
    std::optional<Grid> sums = m_shop.fineHistograms.answer(m_query);
    if (TiledGrid::suits(*grid())) {
        m_tiles.emplace(*grid(), m_plane->key, m_shop.cache);
        // A scan must find the totals, and tiles are no saving then.
        if (m_totals) {
            m_tiles->takeFromCache(m_shop.executor);
        }
        if (index && !m_tiles->isWhole()) {
            m_tiles->takeFromIndex(*index, *m_plane, m_shop.executor, Progress(m_reply.stopToken()));
            answer.way = Answer::Way::Index;
        }
        m_reply = m_reply.amended(
            [tiles = m_tiles->tiles(), newTiles = m_totals ? m_tiles->newTiles() : m_tiles->tiles()](Answer& each) {
                each.tiles = tiles;
                each.newTiles = newTiles;
            });
        if (m_tiles->isWhole()) {
            m_totals->accountIn(sums.emplace(m_tiles->compose()));
            answer.rowsRead = m_tiles->rowsRead();
        }
    }
    if (sums) {
        send(answer, std::move(*sums));
        startPreparing();
    }
    return sums.has_value();
}

void Inquiry::send(Answer answer, Result result) const {
    answer.result = std::make_shared<Result>(std::move(result));
    m_reply.send(std::move(answer));
}

void Inquiry::sendEstimate() {
    const Reducer reducer = Reducer::of(remainder(), m_table->info, m_shop.executor.workers());
    const RowFilter filter{m_query.where ? compileCondition(*m_query.where, m_table->info) : nullptr};
    const std::shared_ptr<const Table> sample = sampleFor(m_query, *m_table, m_shop.surveys);
    const std::int64_t seen =
        sample ? feed(reducer, *sample, filter, {m_shop.tuning.shape.chunkRows, 2}, INT64_MAX, m_shop.executor)
               : feed(reducer, *m_table, filter, glimpseRun, glimpseRuns, m_shop.executor);
    m_table->checkIntact();
    const double share = static_cast<double>(seen) / static_cast<double>(m_table->info.rows);
    send({.status = Answer::Status::Estimate,
          .progress = 0,
          .way = sample ? Answer::Way::Sample : Answer::Way::Glimpse,
          .share = share,
          .rowsRead = sample ? 0 : seen},
         completed(reducer.result(1 / share), false));

    const auto looksSorted = [this](const StepPtr& coordinate) {
        const std::shared_ptr<const BlockExtents> extents = m_shop.surveys.extentsOf(*m_table, *coordinate);
        return extents && extents->looksSorted();
    };
    // The scan's own estimates are shown only once they are better than this one.
    m_estimatesFrom = sample && std::ranges::any_of(coordinates(), looksSorted) ? 1 : 4 * share;
}

void Inquiry::scan() {
    const RowFilter filter = m_plan
                                 ? m_plan->filter(Progress(m_reply.stopToken()))
                                 : RowFilter{m_query.where ? compileCondition(*m_query.where, m_table->info) : nullptr};
    const Lane lane = m_plan && m_plan->isShort() ? Lane::ShortPass : m_query.isUnderHand ? Lane::HandPass : Lane::Pass;
    Reducer reducer = Reducer::of(remainder(), m_table->info, m_shop.executor.workers());
    reducer.result = [self = shared_from_this(), partOf = std::move(reducer.result)](double scale) {
        return self->completed(partOf(scale), scale == 1);
    };
    if (m_query.wantsEstimates && m_estimatesFrom == HUGE_VAL) {
        m_estimatesFrom = 0;
    }
    if (m_plan && grid() != nullptr) {
        prepare(lane == Lane::ShortPass ? Lane::Background : lane);
    }
    m_shop.scheduler.scan({m_table, filter, std::move(reducer), RowPlan::reweighing(m_shop, *m_table, filter, m_reply),
                           lane, false, m_estimatesFrom});
}

Request Inquiry::remainder() const {
    return m_tiles ? m_tiles->missingPart() : m_query.request;
}

std::optional<Expression> Inquiry::window() const {
    std::optional<Expression> window;
    const auto narrow = [&](const Expression& value, Interval range) {
        window = window ? Expression::call("and", {*window, isWithin(value, range)}) : isWithin(value, range);
    };
    const Request request = remainder();
    if (const auto* nearest = std::get_if<NearestRequest>(&request)) {
        narrow(nearest->x, {nearest->place.x - nearest->reach.x, nearest->place.x + nearest->reach.x});
        narrow(nearest->y, {nearest->place.y - nearest->reach.y, nearest->place.y + nearest->reach.y});
    } else if (m_totals) {
        for (const Axis& axis : std::get<GridRequest>(request).axes) {
            if (hasNumberBins(axis)) {
                narrow(axis.expression, {edgeOf(axis.bins, 0), edgeOf(axis.bins, binCount(axis.bins))});
            }
        }
    }
    return window;
}

Result Inquiry::completed(Result part, bool isExact) {
    auto* counts = std::get_if<Grid>(&part);
    if (counts == nullptr || !m_query.mayReuse) {
        return part;
    }
    const Totals totals = m_totals.value_or(Totals::of(*counts));

    if (m_tiles && isExact) {
        m_tiles->takeFromScan(*counts);
    }
    if (m_tiles) {
        *counts = m_tiles->compose(isExact ? nullptr : counts);
    }
    totals.accountIn(*counts);
    if (isExact) {
        m_shop.cache.insert(totalsKey(), std::make_shared<Totals>(totals), 256);
        m_shop.fineHistograms.learnFrom(m_query, *counts);
    }
    return part;
}

Digest Inquiry::totalsKey() const {
    GridRequest axesAlone;
    for (const Axis& axis : grid()->axes) {
        axesAlone.axes.push_back({axis.expression, {}});
    }
    return Query{m_query.table, m_query.where, std::move(axesAlone)}.key().with("totals");
}

std::vector<StepPtr> Inquiry::coordinates() const {
    std::vector<StepPtr> steps;
    for (const Axis& axis : grid() != nullptr ? std::span(grid()->axes) : std::span<const Axis>()) {
        // A condition, such as that of a cumulative histogram's start, changes with every pan.
        if (const StepPtr step = compile(axis.expression, m_table->info);
            hasNumberBins(axis) && step->type != DataType::Bool) {
            steps.push_back(step);
        }
    }
    return steps;
}

void Inquiry::prepare(Lane lane) {
    if (!m_query.watching.stop_possible() || m_query.isProvisional || !m_shop.isLarge(*m_table) ||
        m_shop.tuning.preparation == Tuning::Preparation::None) {
        return;
    }
    m_shop.surveys.start(m_table, m_query.columns(), coordinates(), lane, m_query.watching);
    m_shop.fineHistograms.prepareFor(m_table, m_query);

    // Most selections are soon redrawn, so one gets an index only when the view moves on it and it is slow to gather.
    const bool isWorthIndexing =
        !m_query.where || (m_plan && m_totals && m_totals->rows >= m_shop.tuning.largeRows / 8);
    if (m_plane && isWorthIndexing && !m_shop.indexer.find(*m_plane, m_query.watching)) {
        m_shop.surveys.whenDone(m_plane->key, [self = shared_from_this()](bool wasAnyOrphaned) {
            if (!self->wishForIndex() && wasAnyOrphaned && !self->m_query.watching.stop_requested()) {
                self->prepare(Lane::Background);
            }
        });
    }
}

bool Inquiry::wishForIndex() const {
    const Query axesAlone{m_query.table, m_query.where, GridRequest{grid()->axes}};
    const std::shared_ptr<const Table> sample = sampleFor(axesAlone, *m_table, m_shop.surveys);
    if (sample) {
        // Members that are not all known would grow in the indexer's hands, where the cache cannot weigh them.
        const std::shared_ptr<RowSet> members = RowPlan::knownMembers(m_shop, *m_table, m_plane->condition);
        m_shop.indexer.wish(
            {*m_plane, sample, members && members->isComplete() ? members : nullptr, m_query.isUnderHand},
            m_query.watching);
    }
    return sample != nullptr;
}

} // namespace milliard
