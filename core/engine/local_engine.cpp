#include "core/engine/local_engine.h"

#include "core/analysis/summary_builder.h"
#include "core/base/overloaded.h"
#include "core/binning/grid_builder.h"
#include "core/engine/ordered_reads.h"
#include "core/engine/result_cache.h"
#include "core/engine/scheduler.h"
#include "core/expr/compile.h"
#include "core/formats/formats.h"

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

std::size_t bytesOf(const Result& result) {
    std::size_t bytes = 1024;
    if (const auto* grid = std::get_if<Grid>(&result)) {
        for (const GridLayer& layer : grid->layers) {
            bytes += std::span(layer.values).size_bytes() + std::span(layer.integers).size_bytes();
        }
    }
    return bytes;
}

std::shared_ptr<RowMask> maskFor(const TableSnapshot& table, const Step& condition, ScanShape shape,
                                 ResultCache& cache) {
    const Digest key = table.identity().with("mask").with(table.info().rows).with(condition.key);
    std::shared_ptr<RowMask> mask = cache.find<RowMask>(key);
    if (!mask) {
        mask = std::make_shared<RowMask>(table.info().rows, shape.chunkRows);
        cache.insert(key, mask, mask->bytes());
    }
    return mask;
}

} // namespace

LocalEngine::LocalEngine(const Executor& executor) : LocalEngine(executor, {}) {}

LocalEngine::LocalEngine(const Executor& executor, Options options)
    : m_executor(executor), m_shape(options.shape), m_cache(std::make_unique<ResultCache>(options.cacheBytes)),
      m_scheduler(std::make_unique<Scheduler>(options.shape, executor)) {}

LocalEngine::~LocalEngine() = default;

TableRef LocalEngine::adopt(std::shared_ptr<const Table> table, std::string source) {
    return std::make_shared<LocalSnapshot>(std::move(table), std::move(source));
}

std::vector<Engine::Opened> LocalEngine::open(std::string_view source, const Progress& progress) {
    std::vector<Opened> opened;
    for (OpenedTable& table : openTables(Source::parse(source), m_executor, progress)) {
        opened.push_back({adopt(table.table, table.source.text()), std::move(table.warnings)});
    }
    return opened;
}

void LocalEngine::ask(Query query, std::stop_token stop, Handler handler) {
    if (query.mayReuse && !std::holds_alternative<RowsRequest>(query.request)) {
        const Digest key = query.key();
        if (const auto known = m_cache->find<Result>(key)) {
            handler({.result = known, .wasCached = true});
            return;
        }
        handler = [this, key, pass = std::move(handler)](const Answer& answer) {
            if (answer.status == Answer::Status::Exact) {
                m_cache->insert(key, std::const_pointer_cast<Result>(answer.result), bytesOf(*answer.result));
            }
            pass(answer);
        };
    }
    try {
        start(query, stop, handler);
    } catch (...) {
        Reply(stop, handler).sendFailure(std::current_exception());
    }
}

void LocalEngine::start(const Query& query, const std::stop_token& stop, const Handler& handler) {
    const Reply reply(stop, handler);
    const std::shared_ptr<const Table> table = dynamic_cast<const LocalSnapshot&>(*query.table).table();
    const StepPtr condition = query.where ? compileCondition(*query.where, table->info) : nullptr;

    const auto scanWith = [&]<class Builder>(std::type_identity<Builder>, const auto& request) {
        const auto builder = std::make_shared<Builder>(request, table->info, m_executor.workers());
        m_scheduler->scan(
            {table,
             RowFilter(condition,
                       condition && query.mayReuse ? maskFor(*query.table, *condition, m_shape, *m_cache) : nullptr),
             [builder](Frame& frame, std::size_t worker) { builder->add(frame, worker); },
             [builder](double scale) { return Result(builder->result(scale)); }, query.wantsEstimates, reply});
    };
    const auto read = [&](const auto& work) {
        m_scheduler->run(
            [this, table, work, filter = RowFilter(condition)](const Reply& to, const Progress& progress) {
                return work(ReadContext{*table, filter, m_executor, progress}, to);
            },
            reply);
    };

    std::visit(
        Overloaded{
            [&](const GridRequest& request) { scanWith(std::type_identity<GridBuilder>(), request); },
            [&](const SummaryRequest& request) {
                if (request.expressions.empty() && !condition) {
                    reply.send({.result = std::make_shared<Result>(Summary{table->info.rows})});
                } else {
                    scanWith(std::type_identity<SummaryBuilder>(), request);
                }
            },
            [&](const CategoriesRequest& request) { scanWith(std::type_identity<CategoriesBuilder>(), request); },
            [&](const NearestRequest& request) { scanWith(std::type_identity<NearestBuilder>(), request); },
            [&](const ChecksumRequest& request) { scanWith(std::type_identity<ChecksumBuilder>(), request); },
            [&](const ProfileRequest& request) {
                read([request](const ReadContext& context, const Reply&) {
                    return std::make_shared<Result>(sampleProfile(request, context));
                });
            },
            [&](const RowsRequest& request) {
                read([request, shape = m_shape](const ReadContext& context, const Reply& to) {
                    streamRows(request, context, shape, [&](Batch batch, double done) {
                        to.send({Answer::Status::Part, std::make_shared<Result>(std::move(batch)), done});
                    });
                    return nullptr;
                });
            }},
        query.request);
}

} // namespace milliard
