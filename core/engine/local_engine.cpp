#include "core/engine/local_engine.h"

#include "core/analysis/statistics/cell_statistics.h"
#include "core/analysis/statistics/tally_builder.h"
#include "core/base/overloaded.h"
#include "core/engine/derived/derive.h"
#include "core/engine/followed_file.h"
#include "core/engine/inquiry.h"
#include "core/engine/local_snapshot.h"
#include "core/engine/ordered_reads.h"
#include "core/engine/pages.h"
#include "core/engine/row_indexes.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"
#include "core/formats/formats.h"

#include <random>

namespace milliard {
namespace {

/// Answers a request that takes several passes, or none, on a thread of its own. Empty for all others.
std::function<Result(const Progress&)> workOf(Workshop& shop, const Query& query) {
    using Work = std::function<Result(const Progress&)>;
    const auto rows = [&shop, query] { return chooseRows(shop, tableOf(query.table), query.where); };
    const auto inPasses = [&](const auto& request, auto work) -> Work {
        return [=, &shop](const Progress& progress) -> Result {
            return work(request, rows(), shop.resources(), progress);
        };
    };
    const auto indexSky = [&shop](const SkyIndexRequest& request, const ChosenRows& chosen, const Resources& resources,
                                  const Progress& progress) {
        return Summary{static_cast<std::int64_t>(
            skyIndexOf(shop, chosen, request.position, resources, progress, Demand::Asked).entries().size())};
    };
    return std::visit(Overloaded{[&](const GridRequest& request) {
                                     return std::ranges::any_of(request.statistics, &Statistic::isRanked)
                                                ? inPasses(request, rankedGrid)
                                                : Work();
                                 },
                                 [&](const QuantilesRequest& request) { return inPasses(request, findQuantiles); },
                                 [&](const FitRequest& request) { return inPasses(request, fitPolynomial); },
                                 [&](const SkyIndexRequest& request) { return inPasses(request, indexSky); },
                                 [&](const SketchRequest& request) -> Work {
                                     return [=](const Progress&) { return sketch(request, *tableOf(query.table)); };
                                 },
                                 [&](const PageRequest& request) -> Work {
                                     return std::bind_front(readPage, std::ref(shop), query, request);
                                 },
                                 [&](const SampleRequest& request) -> Work {
                                     return std::bind_front(readSample, std::ref(shop), query, request);
                                 },
                                 [&](const FindRequest& request) -> Work {
                                     return std::bind_front(findRow, std::ref(shop), query, request);
                                 },
                                 [](const auto&) { return Work(); }},
                      query.request);
}

struct Remembered {
    Digest key;
    std::shared_ptr<const Result> result;
};

/// A density grid is soon put together again from its tiles, so all those of a plane take turns in one place.
Digest placeToRemember(Query query) {
    if (auto* grid = std::get_if<GridRequest>(&query.request); grid != nullptr && TiledGrid::suits(*grid)) {
        grid->axes[0].bins = grid->axes[1].bins = LatticeBins{.count = 0};
    }
    return query.key();
}

/// Tallies that are split by a selection hold those of all rows, which will serve the next selection too.
Reply rememberingAllRows(const Reply& reply, ResultCache& cache, Query query) {
    auto* request = std::get_if<TalliesRequest>(&query.request);
    if (request == nullptr || !request->condition) {
        return reply;
    }
    request->condition.reset();
    return reply.amended([&cache, key = query.key()](const Answer& answer) {
        if (answer.status == Answer::Status::Exact) {
            const auto all =
                std::make_shared<Result>(Tallies{answer.as<Tallies>()->rows, answer.as<Tallies>()->counts});
            cache.insert(key, std::make_shared<Remembered>(Remembered{key, all}), bytesOf(std::get<Tallies>(*all)));
        }
    });
}

} // namespace

LocalEngine::LocalEngine(const Executor& executor, const Tuning& tuning)
    : m_shop(std::make_unique<Workshop>(executor, tuning)) {
    setMemoryBudget(defaultMemoryBudget);
}

LocalEngine::~LocalEngine() = default;

TableRef LocalEngine::adopt(std::shared_ptr<const Table> table, std::string source, FileStamp stamp) {
    if (table->fingerprint == Digest()) {
        std::random_device random;
        auto unique = std::make_shared<Table>(*table);
        unique->fingerprint = Digest().with(random()).with(random()).with(random()).with(random());
        table = std::move(unique);
    }
    return std::make_shared<LocalSnapshot>(std::move(table), std::move(source), stamp);
}

std::vector<Engine::Opened> LocalEngine::open(std::string_view source, const Progress& progress) {
    if (Source::parse(source).options.isGrowing) {
        return {openFirst(source, progress)};
    }
    std::vector<Opened> opened;
    for (OpenedTable& table : openTables(Source::parse(source), Tables::All, m_shop->executor, progress)) {
        opened.push_back(
            {adopt(table.table, table.source.text(), FileStamp::of(table.source)), std::move(table.warnings)});
    }
    return opened;
}

Engine::Opened LocalEngine::openFirst(std::string_view source, const Progress& progress) {
    if (const Source parsed = Source::parse(source); parsed.options.isGrowing) {
        if (std::optional<Opened> rows = FollowedFile::asItIs(parsed, progress)) {
            return std::move(*rows);
        }
    }
    OpenedTable table = openTables(Source::parse(source), Tables::First, m_shop->executor, progress).front();
    return {adopt(table.table, table.source.text(), FileStamp::of(table.source)), std::move(table.warnings)};
}

Engine::Opened LocalEngine::derive(const Derivation& derivation, const Progress& progress) {
    return deriveTable(*m_shop, derivation, progress);
}

FileStamp LocalEngine::save(const TableRef& table, FileStamp expected, std::int64_t modified,
                            const Progress& progress) {
    if (table->source().empty()) {
        fail("cannot save {}: it was made from other tables, and has no file; export it", table->info().name);
    }
    return saveTable(Source::parse(table->source()), *tableOf(table), expected, modified, m_shop->executor, progress);
}

void LocalEngine::ask(Query query, std::stop_token stop, Handler handler) {
    Reply reply(std::move(stop), std::move(handler));
    if (query.mayReuse && !std::holds_alternative<RowsRequest>(query.request) &&
        !std::holds_alternative<PageRequest>(query.request) && !std::holds_alternative<SampleRequest>(query.request) &&
        !std::holds_alternative<SkyIndexRequest>(query.request)) {
        const Digest key = query.key();
        const Digest place = placeToRemember(query);
        if (const auto known = m_shop->cache.find<const Remembered>(place); known && known->key == key) {
            reply.send({.result = known->result, .way = Answer::Way::Remembered});
            if (std::holds_alternative<GridRequest>(query.request) && query.watching.stop_possible()) {
                std::make_shared<Inquiry>(*m_shop, tableOf(query.table), query, reply)->startPreparing();
            }
            return;
        }
        reply = reply.amended([&cache = m_shop->cache, key, place](const Answer& answer) {
            if (answer.status == Answer::Status::Exact) {
                const std::shared_ptr<const Grid> grid = answer.as<Grid>();
                const std::shared_ptr<const Aggregates> aggregates = answer.as<Aggregates>();
                const std::shared_ptr<const Tallies> tallies = answer.as<Tallies>();
                cache.insert(place, std::make_shared<Remembered>(Remembered{key, answer.result}),
                             1024 + (grid ? bytesOf(*grid) : 0) + (aggregates ? aggregates->bytes() : 0) +
                                 (tallies ? bytesOf(*tallies) : 0));
            }
        });
        reply = rememberingAllRows(reply, m_shop->cache, query);
    }
    try {
        start(std::move(query), reply);
    } catch (...) {
        reply.sendFailure(std::current_exception());
    }
}

void LocalEngine::start(Query query, const Reply& reply) {
    const std::shared_ptr<const Table> table = tableOf(query.table);
    const auto* summary = std::get_if<SummaryRequest>(&query.request);
    if (summary != nullptr && summary->expressions.empty() && !query.where) {
        reply.send({.result = std::make_shared<Result>(Summary{table->info.rows})});
    } else if (std::holds_alternative<ProfileRequest>(query.request) ||
               std::holds_alternative<RowsRequest>(query.request)) {
        readInOrder(query, reply);
    } else if (const std::function<Result(const Progress&)> work = workOf(*m_shop, query)) {
        m_shop->scheduler.run(
            [work](const Reply& to, const Progress& progress) {
                double told = 0;
                const auto tell = [&](double done) {
                    if (done > told + 0.01) {
                        told = done;
                        to.send({.status = Answer::Status::Estimate, .progress = done});
                    }
                };
                return std::make_shared<Result>(work(Progress(progress.stopToken(), tell)));
            },
            reply);
    } else {
        std::make_shared<Inquiry>(*m_shop, table, std::move(query), reply)->start();
    }
}

void LocalEngine::readInOrder(const Query& query, const Reply& reply) {
    const auto read = [&shop = *m_shop, query](const Reply& to,
                                               const Progress& progress) -> std::shared_ptr<const Result> {
        const Table& table = *tableOf(query.table);
        RowFilter filter{query.where ? compileCondition(*query.where, table.info) : nullptr};
        filter.members = query.mayReuse ? RowPlan::knownMembers(shop, table, filter.condition) : nullptr;
        const ReadContext context{table, filter, shop.executor, progress};
        if (const auto* profile = std::get_if<ProfileRequest>(&query.request)) {
            return std::make_shared<Result>(sampleProfile(*profile, context));
        }
        streamRows(std::get<RowsRequest>(query.request), context, shop.tuning.shape, [&](Batch batch, double done) {
            to.send({Answer::Status::Part, std::make_shared<Result>(std::move(batch)), done});
        });
        return nullptr;
    };
    m_shop->scheduler.run(read, reply);
}

Engine::Indexing LocalEngine::indexing() const {
    // In this order, since the scheduler's work leads to the indexer's.
    const bool isSchedulerIdle = m_shop->scheduler.isIdle();
    Indexing state = m_shop->indexer.state();
    state.isIdle &= isSchedulerIdle;
    if (const std::optional<double> progress = m_shop->scheduler.choreProgress(); progress && state.subject.empty()) {
        state.subject = "columns";
        state.progress = *progress;
    }
    return state;
}

void LocalEngine::stopIndexing(Stop how) {
    m_shop->scheduler.cancelChores();
    m_shop->indexer.stop(how);
}

void LocalEngine::setMemoryBudget(std::size_t bytes) {
    m_shop->workBytes = bytes;
    m_shop->indexer.setScratchBudget(bytes / 4);
    m_shop->cache.setBudget(bytes - bytes / 4);
}

void LocalEngine::dropCaches() {
    m_shop->indexer.dropAll();
    m_shop->cache.clear();
}

} // namespace milliard
