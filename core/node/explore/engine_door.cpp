#include "core/node/explore/engine_door.h"

#include "core/base/text.h"
#include "core/engine/local_snapshot.h"
#include "core/formats/truncation.h"
#include "core/node/explore/outbox.h"
#include "core/node/explore/vetting.h"
#include "core/served/frames.h"
#include "core/served/limits.h"

#include <QScopeGuard>

#include <fmt/ranges.h>

namespace milliard::node {
namespace {

constexpr const char* framesType = "application/vnd.milliard.frames";

served::Offer offerOf(const TableState& state) {
    if (!state.table->abilities().isHere) {
        fail("cannot serve {}: it is not on this machine", state.table->source());
    }
    served::Offer offer{.info = state.table->info()};
    offer.info.name = state.title;
    const std::string cause = truncationOf(offer.info);
    offer.info.origin = {cause.empty() ? "" : markedTruncated(state.title, cause)};
    offer.version = LocalSnapshot::of(state.table)
                        .content()
                        .with(std::string_view(Source::parse(state.table->source()).options.text()))
                        .with(std::string_view(served::encode(offer)));
    return offer;
}

template <class Message>
Message messageIn(const Request& request) {
    try {
        return served::decode<Message>(request.bytes);
    } catch (const Error& error) {
        throw Refusal(400, error.what());
    }
}

template <class Message>
Response replyOf(const Message& message) {
    return {served::framed(served::encode(message)), framesType};
}

} // namespace

/// Sends the answers to one query, on its connection's thread.
class EngineDoor::Relay {
public:
    Relay(EngineDoor& door, const Request& request, const served::Question& question)
        : m_door(door), m_isAbandoned(request.isAbandoned), m_turn(door.m_sessions, question.session),
          m_query(question.query), m_seconds(secondsFor(m_query.request, door.m_limits)) {
        m_query.watching = door.m_sessions.watch(question.session, question.watch);
    }

    void run(const Response::Sender& sender) {
        m_sender = &sender;
        try {
            while (!m_turn.begin(round)) {
                keepUp();
            }
            const Query query = vetted(m_query, m_door.m_limits);
            checkRowCount(query);
            send(ask(query));
        } catch (const Cancelled&) {
            // The reply ends without an answer, which tells a client that is still there that the server has gone.
            return;
        } catch (const std::exception& error) {
            const Answer failure{.status = Answer::Status::Failed,
                                 .error = m_door.m_discretion.refusalFor(error).what()};
            sender(served::framed(served::encode(failure)));
        }
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds round{10};

    /// Sends all but the exact answer.
    Answer ask(const Query& query) {
        const auto outbox = std::make_shared<Outbox>();
        std::stop_source stop;
        const QScopeGuard cancel([&stop] { stop.request_stop(); });
        m_door.m_engine.ask(query, stop.get_token(),
                            [outbox, token = stop.get_token()](const Answer& answer) { outbox->post(answer, token); });
        for (;; keepUp()) {
            std::optional<Answer> answer = outbox->take(round);
            if (!answer) {
                continue;
            }
            if (answer->status == Answer::Status::Exact) {
                return std::move(*answer);
            }
            if (answer->isFinal()) {
                throw Error(answer->status == Answer::Status::Failed ? answer->error : "the server has cancelled it");
            }
            send(*answer);
        }
    }

    /// A stream that was cut would look like a whole one, so it is refused before its first row.
    void checkRowCount(const Query& query) {
        const std::int64_t most = m_door.m_limits.rows;
        if (mostRowsOf(query) > most &&
            (!query.where || ask({query.table, query.where, SummaryRequest()}).as<Summary>()->rows > most)) {
            fail("the server gives at most {} rows at a time; select fewer, or have its --max-rows raised",
                 withCommas(most));
        }
    }

    void keepUp() {
        if (m_isAbandoned()) {
            throw Cancelled();
        }
        if (Clock::now() - m_start > std::chrono::seconds(m_seconds)) {
            fail("the query took longer than the server's limit of {} s", m_seconds);
        }
        if (Clock::now() - m_lastSent > served::pulse) {
            sendFrame({});
        }
    }

    void send(const Answer& answer) { sendFrame(served::encode(answer)); }

    void sendFrame(std::string_view message) {
        if (!(*m_sender)(served::framed(message))) {
            throw Cancelled();
        }
        m_lastSent = Clock::now();
    }

    EngineDoor& m_door;
    std::function<bool()> m_isAbandoned;
    Sessions::Turn m_turn;
    Query m_query;
    int m_seconds;
    const Response::Sender* m_sender = nullptr;
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_lastSent = m_start;
};

EngineDoor::EngineDoor(Engine& engine, const std::vector<TableState>& tables, TapSettings limits, HttpServer::Log log)
    : m_engine(engine), m_limits(std::move(limits)), m_discretion(tables, std::move(log)) {
    for (const TableState& state : tables) {
        m_offered.push_back({state.table, offerOf(state)});
    }
}

HttpServer::Route EngineDoor::route() {
    return {.path = "/engine", .answer = std::bind_front(&EngineDoor::answer, this), .mostBytes = served::requestBytes};
}

Response EngineDoor::answer(const Request& request) {
    request.allow({"POST"});
    std::string_view verb = request.path;
    if (const std::string_view version = takeUntil(verb, '/'); version != std::to_string(served::protocolVersion)) {
        refuse(400, "the server speaks version {} of the protocol and the client version {}; update the older one",
               served::protocolVersion, shortened(version));
    }
    if (verb == "ask") {
        return answerQuestion(request);
    }
    if (verb == "open") {
        return replyOf(find(messageIn<served::Opening>(request).table).offer);
    }
    if (verb != "watch") {
        refuse(404, "there is nothing at /engine/{}", shortened(request.path));
    }
    return replyOf(indexingFor(messageIn<served::WatchNews>(request)));
}

Response EngineDoor::answerQuestion(const Request& request) {
    auto question = messageIn<served::Question>(request);
    const Offered& offered = find(question.table);
    if (question.version != offered.offer.version) {
        refuse(409, "the table has changed since it was opened; open it again");
    }
    question.query.table = offered.table;
    return {.type = framesType,
            .stream = std::bind_front(&Relay::run, std::make_shared<Relay>(*this, request, question))};
}

Engine::Indexing EngineDoor::indexingFor(const served::WatchNews& news) {
    Engine::Indexing indexing = m_sessions.hear(news) ? m_engine.indexing() : Engine::Indexing();
    if (!m_discretion.allows(indexing.problem)) {
        indexing.problem = "a plane cannot be indexed: the server cannot write to its cache";
    }
    return indexing;
}

const EngineDoor::Offered& EngineDoor::find(const std::string& name) const {
    std::vector<std::string_view> names;
    for (const Offered& offered : m_offered) {
        if (equalIgnoringCase(offered.offer.info.name, name)) {
            return offered;
        }
        names.push_back(offered.offer.info.name);
    }
    refuse(404, "{}; the server has {}", name.empty() ? "the address names no table" : "there is no such table",
           fmt::join(names, ", "));
}

} // namespace milliard::node
