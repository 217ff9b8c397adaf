#include "core/served/served_table.h"

#include "core/engine/far_table.h"
#include "core/engine/reply.h"
#include "core/served/bytes.h"
#include "core/served/crew.h"
#include "core/served/fitting.h"
#include "core/served/limits.h"
#include "core/served/lookout.h"

#include <random>

namespace milliard::served {
namespace {

std::uint64_t drawSession() {
    std::random_device random;
    return std::uniform_int_distribution<std::uint64_t>()(random);
}

class ServedTable : public FarTable {
public:
    ServedTable(Line line, Offer offer) : m_line(std::move(line)), m_offer(std::move(offer)) {}

    const std::string& source() const override { return m_line.source(); }
    const TableInfo& info() const override { return m_offer.info; }
    Digest identity() const override { return m_offer.version.with(std::string_view(source())); }
    /// So that a workspace notices a change. The file's own size and time are the server's business.
    FileStamp stamp() const override { return {.bytes = m_offer.version.low >> 16U}; }
    Abilities abilities() const override { return {.isHere = false}; }

    Engine::Indexing indexing() const override { return m_lookout.indexing(); }
    void stopIndexing(Engine::Stop how) const override { m_lookout.endWatches(how); }
    std::uint64_t recoveries() const override { return m_lookout.recoveries(); }

    void ask(Query query, std::stop_token stop, Engine::Handler handler) const override {
        const bool isUrgent = query.isUnderHand;
        m_crew.post(
            [this, query = std::move(query), reply = Reply(std::move(stop), std::move(handler))]() mutable {
                std::optional<Answer> last;
                std::exception_ptr failure;
                try {
                    last = converse(query, reply);
                } catch (...) {
                    failure = std::current_exception();
                }
                // This may be the end of the table.
                query = {};
                last ? reply.send(std::move(*last)) : reply.sendFailure(failure);
            },
            isUrgent);
    }

private:
    /// Passes on estimates and parts, and returns the final answer.
    Answer converse(const Query& query, const Reply& reply) const {
        Progress(reply.stopToken()).throwIfCancelled();
        const Question question{m_session, m_line.table(), m_offer.version, m_lookout.watchFor(query.watching), query};
        const auto* stream = std::get_if<RowsRequest>(&query.request);
        std::int64_t rows = 0;
        std::optional<Answer> last;
        const auto take = [&](std::string_view message) {
            auto answer = decode<Answer>(message);
            requireFitting(answer, query);
            if (answer.status == Answer::Status::Part) {
                rows += static_cast<std::int64_t>(answer.as<Batch>()->rows);
            }
            if (last || (rows > 0 && rows > stream->limit)) {
                failAsMalformed("it is more than was asked for");
            }
            if (answer.isFinal()) {
                last = std::move(answer);
            } else {
                reply.send(std::move(answer));
            }
        };
        try {
            m_line.call("ask", encode(question), take, reply.stopToken());
            if (!last) {
                throw net::Unavailable(source() + " is not available: its reply ends before the answer");
            }
        } catch (const net::Unavailable&) {
            m_lookout.noteLoss();
            throw;
        }
        if (question.watch != 0) {
            m_lookout.expectIndexing();
        }
        return std::move(*last);
    }

    Line m_line;
    Offer m_offer;
    std::uint64_t m_session = drawSession();
    mutable Lookout m_lookout{m_line, m_session};
    mutable Crew m_crew{queriesAtOnce};
};

} // namespace

Engine::Opened openServed(const Source& source, const Progress& progress) {
    Line line(source);
    auto offer = decode<Offer>(line.callForOne("open", encode(Opening{line.table()}), progress.stopToken()));
    requireSound(offer.info);
    return {std::make_shared<ServedTable>(std::move(line), std::move(offer))};
}

} // namespace milliard::served
