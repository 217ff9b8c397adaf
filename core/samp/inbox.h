#pragma once

#include "core/samp/arrival.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <set>

namespace milliard::samp {

/// Arrivals in their order, until the window or a script takes them. For any thread.
class Inbox {
public:
    /// A row or a position replaces one that is still waiting. Throws Error if too many others are.
    void put(Arrival arrival);
    /// The oldest, unless it is of a kind that a script is waiting for.
    std::optional<Arrival> take();
    /// Blocks for the oldest of a kind. Nothing at the deadline, after a stop, or once `isInVain`.
    std::optional<Arrival> await(Arrival::Kind kind, std::chrono::steady_clock::time_point deadline,
                                 const std::stop_token& stop, const std::function<bool()>& isInVain);

private:
    std::mutex m_mutex;
    std::condition_variable_any m_grown;
    std::deque<Arrival> m_arrivals;
    std::multiset<Arrival::Kind> m_awaited;
};

} // namespace milliard::samp
