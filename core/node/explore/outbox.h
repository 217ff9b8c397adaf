#pragma once

#include "core/engine/request.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace milliard::node {

/// Takes one query's answers from the engine to its connection, so that a slow client holds up nothing but its own
/// stream. For any thread.
class Outbox {
public:
    /// An estimate that has not left yet is replaced. A part waits for room, or for the stop.
    void post(Answer answer, const std::stop_token& stop);
    std::optional<Answer> take(std::chrono::milliseconds patience);

private:
    std::mutex m_mutex;
    std::condition_variable_any m_change;
    std::deque<Answer> m_answers;
};

} // namespace milliard::node
