#include "core/samp/inbox.h"

#include "core/base/error.h"
#include "core/samp/limits.h"

namespace milliard::samp {

void Inbox::put(Arrival arrival) {
    const std::scoped_lock lock(m_mutex);
    const auto outdated = std::ranges::find_if(m_arrivals, [&](const Arrival& earlier) {
        return (arrival.kind == Arrival::Kind::Row || arrival.kind == Arrival::Kind::Position) &&
               earlier.kind == arrival.kind && earlier.tableId == arrival.tableId && earlier.url == arrival.url;
    });
    if (outdated != m_arrivals.end()) {
        outdated->answer("");
        m_arrivals.erase(outdated);
    }
    if (m_arrivals.size() >= limits::sampWaitingMessages) {
        fail("{} messages are waiting already, which is the limit", limits::sampWaitingMessages);
    }
    m_arrivals.push_back(std::move(arrival));
    m_grown.notify_all();
}

std::optional<Arrival> Inbox::take() {
    const std::scoped_lock lock(m_mutex);
    if (m_arrivals.empty() || m_awaited.contains(m_arrivals.front().kind)) {
        return std::nullopt;
    }
    Arrival oldest = std::move(m_arrivals.front());
    m_arrivals.pop_front();
    return oldest;
}

std::optional<Arrival> Inbox::await(Arrival::Kind kind, std::chrono::steady_clock::time_point deadline,
                                    const std::stop_token& stop, const std::function<bool()>& isInVain) {
    constexpr std::chrono::milliseconds nextLook(100);
    std::unique_lock lock(m_mutex);
    const auto claim = m_awaited.insert(kind);
    auto found = m_arrivals.end();
    const auto hasCome = [&] {
        return (found = std::ranges::find(m_arrivals, kind, &Arrival::kind)) != m_arrivals.end();
    };
    while (!m_grown.wait_for(lock, stop, nextLook, hasCome) && !stop.stop_requested() && !isInVain() &&
           std::chrono::steady_clock::now() < deadline) {
    }
    m_awaited.erase(claim);
    if (found == m_arrivals.end()) {
        return std::nullopt;
    }
    Arrival arrival = std::move(*found);
    m_arrivals.erase(found);
    return arrival;
}

} // namespace milliard::samp
