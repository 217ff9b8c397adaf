#pragma once

#include "core/served/messages.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace milliard::node {

/// What is known of each client between its requests: its watches, and how many queries it has here. Nothing of it is
/// needed for a right answer. For any thread.
class Sessions {
public:
    /// Counts a query for as long as it lives.
    class Turn {
    public:
        /// Throws Refusal if the session has too many.
        Turn(Sessions& sessions, std::uint64_t session);
        ~Turn();
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

        /// Waits only for the same session's other queries.
        bool begin(std::chrono::milliseconds patience);

    private:
        Sessions& m_sessions;
        std::uint64_t m_session;
        bool m_hasBegun = false;
    };

    Sessions();

    /// Begins or renews a watch. The token is empty for 0, and beyond the limits.
    std::stop_token watch(std::uint64_t session, std::uint64_t number);
    /// Returns whether that session still watches anything.
    bool hear(const served::WatchNews& news);

private:
    using Clock = std::chrono::steady_clock;

    struct Watch {
        Watch() = default;
        ~Watch() { source.request_stop(); }
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;

        std::stop_source source;
        Clock::time_point lastHeard;
    };

    struct Session {
        std::map<std::uint64_t, Watch> watches;
        std::size_t queries = 0;
        std::size_t running = 0;
    };

    void sweep(const std::stop_token& closing);

    std::mutex m_mutex;
    std::condition_variable_any m_turnEnded;
    std::map<std::uint64_t, Session> m_sessions;
    std::jthread m_sweeper;
};

} // namespace milliard::node
