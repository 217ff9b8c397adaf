#include "core/pushdown/errands.h"

#include <atomic>
#include <list>
#include <thread>

namespace milliard::pushdown {

void runErrand(std::stop_token stop, std::function<void(const std::stop_token&)> work) {
    struct Errand {
        std::atomic<bool> isDone = false;
        std::jthread thread;
    };
    static std::mutex mutex;
    static std::list<Errand> errands;

    const std::scoped_lock lock(mutex);
    errands.remove_if([](const Errand& errand) { return errand.isDone.load(); });
    Errand& errand = errands.emplace_back();
    errand.thread = std::jthread(
        [&errand, stop = std::move(stop), work = std::move(work)](const std::stop_token& programEnd) mutable {
            std::stop_source either;
            const auto end = [&either] { either.request_stop(); };
            const std::stop_callback onStop(stop, end);
            const std::stop_callback onProgramEnd(programEnd, end);
            std::exchange(work, nullptr)(either.get_token());
            errand.isDone = true;
        });
}

Turns::Turn Turns::await(const Progress& progress) {
    std::unique_lock lock(m_mutex);
    if (!m_freed.wait(lock, progress.stopToken(), [this] { return m_free > 0; })) {
        throw Cancelled();
    }
    --m_free;
    return Turn(this);
}

void Turns::GiveBack::operator()(Turns* turns) const {
    const std::scoped_lock lock(turns->m_mutex);
    ++turns->m_free;
    turns->m_freed.notify_all();
}

} // namespace milliard::pushdown
