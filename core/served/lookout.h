#pragma once

#include "core/served/line.h"
#include "core/served/messages.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace milliard::served {

/// Keeps in touch with a server between queries: it renews the session's watches, follows the indexing, and notices
/// when a lost server is back. With none of that to do, it is silent. For any thread.
class Lookout {
public:
    Lookout(const Line& line, std::uint64_t session);

    /// What the server is to know this token by; 0 if it is to prepare nothing.
    std::uint64_t watchFor(const std::stop_token& watching);
    /// The server goes on with what others are waiting for.
    void endWatches(Engine::Stop how);

    /// A watched query may have set the server to work.
    void expectIndexing();
    void noteLoss();

    Engine::Indexing indexing() const;
    std::uint64_t recoveries() const;

private:
    struct Watch {
        std::stop_token token;
        std::uint64_t number = 0;
    };

    void keepInTouch(const std::stop_token& closing);
    WatchNews takeNews();

    const Line& m_line;
    std::uint64_t m_session;

    mutable std::mutex m_mutex;
    std::condition_variable_any m_rest;
    std::list<Watch> m_watches;
    std::vector<std::uint64_t> m_ended;
    std::uint64_t m_lastNumber = 0;
    Engine::Indexing m_indexing;
    /// Something has happened since the last report was asked for.
    bool m_isBehind = false;
    bool m_isLost = false;
    std::uint64_t m_recoveries = 0;
    std::jthread m_thread;
};

} // namespace milliard::served
