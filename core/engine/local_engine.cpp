#include "core/engine/local_engine.h"

#include "core/engine/inquiry.h"
#include "core/engine/ordered_reads.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"
#include "core/formats/formats.h"

#include <random>

namespace milliard {
namespace {

class LocalSnapshot : public TableSnapshot {
public:
    LocalSnapshot(std::shared_ptr<const Table> table, std::string source)
        : m_table(std::move(table)), m_source(std::move(source)) {
        // Each opening is a version of its own, since the file may have changed in between.
        static std::atomic<std::uint64_t> openings = 0;
        m_identity = Digest().with(std::string_view(m_source)).with(openings++);
    }

    const std::string& source() const override { return m_source; }
    const TableInfo& info() const override { return m_table->info; }
    Digest identity() const override { return m_identity; }

    const std::shared_ptr<const Table>& table() const { return m_table; }

private:
    std::shared_ptr<const Table> m_table;
    std::string m_source;
    Digest m_identity;
};

const std::shared_ptr<const Table>& tableOf(const Query& query) {
    return dynamic_cast<const LocalSnapshot&>(*query.table).table();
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

} // namespace

LocalEngine::LocalEngine(const Executor& executor, const Tuning& tuning)
    : m_shop(std::make_unique<Workshop>(executor, tuning)) {
    setMemoryBudget(defaultMemoryBudget);
}

LocalEngine::~LocalEngine() = default;

TableRef LocalEngine::adopt(std::shared_ptr<const Table> table, std::string source) {
    if (table->fingerprint == Digest()) {
        std::random_device random;
        auto unique = std::make_shared<Table>(*table);
        unique->fingerprint = Digest().with(random()).with(random()).with(random()).with(random());
        table = std::move(unique);
    }
    return std::make_shared<LocalSnapshot>(std::move(table), std::move(source));
}

std::vector<Engine::Opened> LocalEngine::open(std::string_view source, const Progress& progress) {
    std::vector<Opened> opened;
    for (OpenedTable& table : openTables(Source::parse(source), Tables::All, m_shop->executor, progress)) {
        opened.push_back({adopt(table.table, table.source.text()), std::move(table.warnings)});
    }
    return opened;
}

Engine::Opened LocalEngine::openFirst(std::string_view source, const Progress& progress) {
    OpenedTable table = openTables(Source::parse(source), Tables::First, m_shop->executor, progress).front();
    return {adopt(table.table, table.source.text()), std::move(table.warnings)};
}

void LocalEngine::ask(Query query, std::stop_token stop, Handler handler) {
    Reply reply(std::move(stop), std::move(handler));
    if (query.mayReuse && !std::holds_alternative<RowsRequest>(query.request)) {
        const Digest key = query.key();
        const Digest place = placeToRemember(query);
        if (const auto known = m_shop->cache.find<const Remembered>(place); known && known->key == key) {
            reply.send({.result = known->result, .way = Answer::Way::Remembered});
            if (std::holds_alternative<GridRequest>(query.request) && query.watching.stop_possible()) {
                std::make_shared<Inquiry>(*m_shop, tableOf(query), query, reply)->startPreparing();
            }
            return;
        }
        reply = reply.amended([&cache = m_shop->cache, key, place](const Answer& answer) {
            if (answer.status == Answer::Status::Exact) {
                const std::shared_ptr<const Grid> grid = answer.as<Grid>();
                cache.insert(place, std::make_shared<Remembered>(Remembered{key, answer.result}),
                             1024 + (grid ? bytesOf(*grid) : 0));
            }
        });
    }
    try {
        start(std::move(query), reply);
    } catch (...) {
        reply.sendFailure(std::current_exception());
    }
}

void LocalEngine::start(Query query, const Reply& reply) {
    const std::shared_ptr<const Table> table = tableOf(query);
    const auto* summary = std::get_if<SummaryRequest>(&query.request);
    if (summary != nullptr && summary->expressions.empty() && !query.where) {
        reply.send({.result = std::make_shared<Result>(Summary{table->info.rows})});
    } else if (std::holds_alternative<ProfileRequest>(query.request) ||
               std::holds_alternative<RowsRequest>(query.request)) {
        readInOrder(query, reply);
    } else {
        std::make_shared<Inquiry>(*m_shop, table, std::move(query), reply)->start();
    }
}

void LocalEngine::readInOrder(const Query& query, const Reply& reply) {
    const auto read = [&shop = *m_shop, query](const Reply& to,
                                               const Progress& progress) -> std::shared_ptr<const Result> {
        const Table& table = *tableOf(query);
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
    m_shop->indexer.setScratchBudget(bytes / 4);
    m_shop->cache.setBudget(bytes - bytes / 4);
}

void LocalEngine::dropCaches() {
    m_shop->indexer.dropAll();
    m_shop->cache.clear();
}

} // namespace milliard
