#include "core/pushdown/sql_table.h"

#include "core/base/overloaded.h"
#include "core/engine/far_table.h"
#include "core/engine/reducer.h"
#include "core/engine/reply.h"
#include "core/pushdown/answers.h"
#include "core/pushdown/errands.h"

#include <random>

namespace milliard::pushdown {
namespace {

class SqlTable : public FarTable {
public:
    SqlTable(std::unique_ptr<const Link> link, std::string source, const Progress& progress)
        : m_link(std::move(link)), m_source(std::move(source)), m_info(m_link->info()),
          // Nothing tells whether a server's rows have changed, so each opening is a version of its own.
          m_identity(Digest()
                         .with(std::string_view(m_source))
                         .with(std::random_device()())
                         .with(std::chrono::system_clock::now().time_since_epoch().count())),
          m_turns(m_link->isArchive() ? 2 : 4) {
        m_info.rows = Conversation(*m_link, m_info, {}, nullptr, progress).countRows();
    }

    const std::string& source() const override { return m_source; }
    const TableInfo& info() const override { return m_info; }
    Digest identity() const override { return m_identity; }
    Abilities abilities() const override {
        return {.hasRowNumbers = false, .isHere = false, .answersOnRequest = m_link->isArchive()};
    }

    void ask(Query query, std::stop_token stop, Engine::Handler handler) const override {
        const Reply reply(stop, std::move(handler));
        runErrand(std::move(stop), [this, reply, query = std::move(query)](const std::stop_token& ending) mutable {
            Answer last;
            std::exception_ptr failure;
            try {
                last = respond(query, reply, Progress(ending));
            } catch (...) {
                failure = std::current_exception();
            }
            // It may be all that keeps this table.
            query = {};
            if (failure) {
                reply.sendFailure(failure);
            } else {
                reply.send(std::move(last));
            }
        });
    }

private:
    Answer respond(const Query& query, const Reply& reply, const Progress& progress) const {
        Conversation talk(*m_link, m_info, query.where, query.mayReuse ? &m_memory : nullptr, progress);
        if (const auto* rows = std::get_if<RowsRequest>(&query.request)) {
            const auto most = static_cast<double>(std::min(rows->limit, m_info.rows));
            double sent = 0;
            stream(*rows, talk, [&](Batch batch) {
                sent += static_cast<double>(batch.rows);
                reply.send(
                    {Answer::Status::Part, std::make_shared<Result>(std::move(batch)), sent / std::max(most, sent)});
            });
            return {};
        }
        const Digest key = query.key();
        if (auto known = query.mayReuse ? m_memory.find<const Result>(key) : nullptr) {
            return {.result = std::move(known), .way = Answer::Way::Remembered};
        }
        const Turns::Turn turn = m_turns.await(progress);
        const auto result = std::make_shared<const Result>(resultOf(query.request, talk));
        const auto* grid = std::get_if<Grid>(result.get());
        const auto* groups = std::get_if<Aggregates>(result.get());
        if (!std::holds_alternative<Page>(*result)) {
            m_memory.insert(key, result,
                            4096 + (grid != nullptr ? bytesOf(*grid) : 0) + (groups != nullptr ? groups->bytes() : 0));
        }
        return {.result = result, .rowsRead = m_info.rows};
    }

    Result resultOf(const Request& request, Conversation& talk) const {
        const auto refuse = [&](std::string_view what) -> Result {
            fail("{} cannot be done by the server of {}; copy the rows that you need", what, m_info.name);
        };
        return std::visit(Overloaded{[&](const NearestRequest&) { return refuse("finding the nearest row"); },
                                     [&](const FindRequest&) { return refuse("finding a row by its value"); },
                                     [&](const FitRequest&) { return refuse("fitting a curve"); },
                                     [&](const SkyIndexRequest&) { return refuse("indexing the sky"); },
                                     [&](const SampleRequest&) { return refuse("drawing a sample"); },
                                     [&](const TalliesRequest&) { return refuse("ranking columns"); },
                                     [&](const ChecksumRequest&) { return refuse("timing a bare read"); },
                                     [&](const RowsRequest&) { return Result(); },
                                     [&](const auto& held) { return Result(answer(held, talk)); }},
                          request);
    }

    std::unique_ptr<const Link> m_link;
    std::string m_source;
    TableInfo m_info;
    Digest m_identity;
    mutable Turns m_turns;
    mutable ResultCache m_memory{std::size_t{128} << 20};
};

} // namespace

TableRef openSqlTable(std::unique_ptr<const Link> link, std::string source, const Progress& progress) {
    return std::make_shared<SqlTable>(std::move(link), std::move(source), progress);
}

} // namespace milliard::pushdown
