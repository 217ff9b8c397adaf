#include "core/served/lookout.h"

#include "core/served/limits.h"

namespace milliard::served {

Lookout::Lookout(const Line& line, std::uint64_t session)
    : m_line(line), m_session(session), m_thread([this](const std::stop_token& closing) { keepInTouch(closing); }) {}

std::uint64_t Lookout::watchFor(const std::stop_token& watching) {
    if (!watching.stop_possible() || watching.stop_requested()) {
        return 0;
    }
    const std::scoped_lock lock(m_mutex);
    const auto known = std::ranges::find(m_watches, watching, &Watch::token);
    return known != m_watches.end() ? known->number : m_watches.emplace_back(Watch{watching, ++m_lastNumber}).number;
}

void Lookout::endWatches(Engine::Stop how) {
    const std::scoped_lock lock(m_mutex);
    for (Watch& watch : m_watches) {
        m_ended.push_back(std::exchange(watch.number, 0));
    }
    if (how == Engine::Stop::ForNow) {
        m_watches.clear();
    }
}

void Lookout::expectIndexing() {
    const std::scoped_lock lock(m_mutex);
    m_isBehind = true;
    m_indexing.isIdle = false;
}

void Lookout::noteLoss() {
    const std::scoped_lock lock(m_mutex);
    m_isLost = true;
    m_indexing = {};
}

Engine::Indexing Lookout::indexing() const {
    const std::scoped_lock lock(m_mutex);
    return m_indexing;
}

std::uint64_t Lookout::recoveries() const {
    const std::scoped_lock lock(m_mutex);
    return m_recoveries;
}

WatchNews Lookout::takeNews() {
    WatchNews news{.session = m_session, .ended = std::exchange(m_ended, {})};
    m_watches.remove_if([&news](const Watch& watch) {
        const bool hasEnded = watch.token.stop_requested() || !watch.token.stop_possible();
        if (watch.number != 0) {
            (hasEnded ? news.ended : news.kept).push_back(watch.number);
        }
        return hasEnded;
    });
    return news;
}

void Lookout::keepInTouch(const std::stop_token& closing) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds round{100};
    Clock::time_point lastCall;
    std::unique_lock lock(m_mutex);
    while (!m_rest.wait_for(lock, closing, round, [&] { return closing.stop_requested(); })) {
        const WatchNews news = takeNews();
        const Clock::duration silence = Clock::now() - lastCall;
        if (m_isLost ? silence < pulse
                     : m_indexing.isIdle && news.ended.empty() && (news.kept.empty() || silence < watchLease / 6)) {
            continue;
        }
        m_isBehind = false;
        lock.unlock();
        std::optional<Engine::Indexing> report;
        try {
            report = decode<Engine::Indexing>(m_line.callForOne("watch", encode(news), closing));
        } catch (const std::exception&) {
            // The next query tells the user why.
            report.reset();
        }
        lastCall = Clock::now();
        lock.lock();
        m_recoveries += report && m_isLost ? 1 : 0;
        m_isLost = !report;
        m_indexing = report.value_or(Engine::Indexing());
        m_indexing.isIdle &= !m_isBehind;
    }
}

} // namespace milliard::served
