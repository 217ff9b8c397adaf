#include "core/node/explore/sessions.h"

#include "core/node/http/messages.h"
#include "core/served/limits.h"

namespace milliard::node {

Sessions::Turn::Turn(Sessions& sessions, std::uint64_t session) : m_sessions(sessions), m_session(session) {
    const std::scoped_lock lock(sessions.m_mutex);
    std::size_t& queries = sessions.m_sessions[session].queries;
    if (queries >= 2 * served::queriesAtOnce) {
        refuse(429, "a session may have {} queries running, and as many waiting", served::queriesAtOnce);
    }
    ++queries;
}

Sessions::Turn::~Turn() {
    const std::scoped_lock lock(m_sessions.m_mutex);
    Session& session = m_sessions.m_sessions[m_session];
    session.running -= m_hasBegun ? 1 : 0;
    if (--session.queries == 0 && session.watches.empty()) {
        m_sessions.m_sessions.erase(m_session);
    }
    m_sessions.m_turnEnded.notify_all();
}

bool Sessions::Turn::begin(std::chrono::milliseconds patience) {
    std::unique_lock lock(m_sessions.m_mutex);
    std::size_t& running = m_sessions.m_sessions[m_session].running;
    m_hasBegun = m_sessions.m_turnEnded.wait_for(lock, patience, [&] { return running < served::queriesAtOnce; });
    running += m_hasBegun ? 1 : 0;
    return m_hasBegun;
}

Sessions::Sessions() : m_sweeper([this](const std::stop_token& closing) { sweep(closing); }) {}

std::stop_token Sessions::watch(std::uint64_t session, std::uint64_t number) {
    const std::scoped_lock lock(m_mutex);
    std::map<std::uint64_t, Watch>& watches = m_sessions[session].watches;
    const bool hasRoom = watches.size() < served::watchesOfSession && m_sessions.size() <= served::sessions;
    if (number == 0 || (!hasRoom && !watches.contains(number))) {
        return {};
    }
    Watch& watch = watches[number];
    watch.lastHeard = Clock::now();
    return watch.source.get_token();
}

bool Sessions::hear(const served::WatchNews& news) {
    const std::scoped_lock lock(m_mutex);
    const auto known = m_sessions.find(news.session);
    if (known == m_sessions.end()) {
        return false;
    }
    std::map<std::uint64_t, Watch>& watches = known->second.watches;
    for (const std::uint64_t number : news.ended) {
        watches.erase(number);
    }
    for (const std::uint64_t number : news.kept) {
        if (const auto watch = watches.find(number); watch != watches.end()) {
            watch->second.lastHeard = Clock::now();
        }
    }
    return !watches.empty();
}

void Sessions::sweep(const std::stop_token& closing) {
    std::condition_variable_any rest;
    std::unique_lock lock(m_mutex);
    while (!rest.wait_for(lock, closing, served::pulse, [&] { return closing.stop_requested(); })) {
        const Clock::time_point oldest = Clock::now() - served::watchLease;
        for (auto& [number, session] : m_sessions) {
            std::erase_if(session.watches, [&](const auto& watch) { return watch.second.lastHeard < oldest; });
        }
        std::erase_if(m_sessions,
                      [](const auto& known) { return known.second.queries == 0 && known.second.watches.empty(); });
    }
}

} // namespace milliard::node
