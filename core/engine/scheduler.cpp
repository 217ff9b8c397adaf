#include "core/engine/scheduler.h"

#include "core/engine/shared_pass.h"

#include <algorithm>

namespace milliard {

Scheduler::Scheduler(ScanShape shape, const Executor& executor, bool isShared)
    : m_shape(shape), m_executor(executor), m_isShared(isShared),
      m_driver([this](const std::stop_token& stop) { drive(stop); }) {}

Scheduler::~Scheduler() {
    m_driver.request_stop();
    m_driver.join();
    for (const Errand& errand : m_errands) {
        errand.reply.send({Answer::Status::Cancelled});
    }
    for (const ScanJob& job : m_arrived) {
        job.reply.send({Answer::Status::Cancelled});
    }
}

void Scheduler::announce() {
    m_hasNews = true;
    m_isResting = false;
    m_news.notify_one();
}

void Scheduler::post(Lane lane, Reply reply, std::function<void()> work, Clock::duration delay) {
    const std::lock_guard lock(m_mutex);
    m_errands.push_back({lane, std::move(reply), std::move(work), Clock::now() + delay});
    announce();
}

void Scheduler::scan(ScanJob job) {
    const std::lock_guard lock(m_mutex);
    m_arrived.push_back(std::move(job));
    announce();
}

void Scheduler::cancelChores() {
    const std::lock_guard lock(m_mutex);
    m_dropsChores = true;
    announce();
}

std::optional<double> Scheduler::choreProgress() const {
    const std::lock_guard lock(m_mutex);
    return m_choreProgress;
}

bool Scheduler::isIdle() const {
    const std::lock_guard lock(m_mutex);
    return m_isResting && std::ranges::all_of(m_tasks, [](const TaskThread& task) { return task.hasEnded.load(); });
}

void Scheduler::run(Task task, Reply reply) {
    const std::lock_guard lock(m_mutex);
    m_tasks.remove_if([](const TaskThread& earlier) { return earlier.hasEnded.load(); });
    TaskThread& started = m_tasks.emplace_back();
    started.thread =
        std::jthread([&started, task = std::move(task), reply = std::move(reply)](const std::stop_token& closing) {
            std::stop_source either;
            const std::stop_callback onClosing(closing, [&] { either.request_stop(); });
            const std::stop_callback onCancel(reply.stopToken(), [&] { either.request_stop(); });
            try {
                reply.send({Answer::Status::Exact, task(reply, Progress(either.get_token()))});
            } catch (...) {
                reply.sendFailure(std::current_exception());
            }
            started.hasEnded = true;
        });
}

void Scheduler::admitArrivals(std::list<SharedPass>& passes) {
    std::vector<ScanJob> arrived;
    {
        const std::lock_guard lock(m_mutex);
        arrived.swap(m_arrived);
        m_hasNews = false;
    }
    for (ScanJob& job : arrived) {
        const auto running = std::ranges::find_if(passes, [&](const SharedPass& pass) { return pass.suits(job); });
        (running != passes.end() ? *running : passes.emplace_back(job.table, job.lane, m_shape, m_executor))
            .admit(std::move(job));
    }
}

std::optional<Scheduler::Errand> Scheduler::takeErrand(std::optional<Lane> passLane, const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    const auto rankOf = [now = Clock::now()](const Errand& errand) {
        const bool isCancelled = errand.reply.stopToken().stop_requested();
        return std::pair(!isCancelled && errand.due > now, isCancelled ? Lane::HandReply : errand.lane);
    };
    const auto best = std::ranges::min_element(m_errands, {}, rankOf);
    if (best != m_errands.end() && rankOf(*best) <= std::pair(false, passLane.value_or(Lane::Background))) {
        Errand errand = std::move(*best);
        m_errands.erase(best);
        return errand;
    }
    if (passLane) {
        return std::nullopt;
    }
    const auto hasNews = [this] { return m_hasNews.load(); };
    if (m_errands.empty()) {
        m_isResting = !m_hasNews;
        m_news.wait(lock, stop, hasNews);
    } else {
        m_news.wait_until(lock, stop, std::ranges::min_element(m_errands, {}, &Errand::due)->due, hasNews);
    }
    return std::nullopt;
}

std::optional<Scheduler::Errand> Scheduler::takeOldestErrand() {
    const std::lock_guard lock(m_mutex);
    const auto oldest = std::ranges::min_element(m_errands, {}, &Errand::due);
    if (oldest == m_errands.end() || oldest->due > Clock::now()) {
        return std::nullopt;
    }
    Errand errand = std::move(*oldest);
    m_errands.erase(oldest);
    return errand;
}

void Scheduler::perform(const Errand& errand) {
    try {
        Progress(errand.reply.stopToken()).throwIfCancelled();
        errand.work();
    } catch (...) {
        errand.reply.sendFailure(std::current_exception());
    }
}

void Scheduler::drive(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds betweenTurns{20};
    const std::atomic<bool> never = false;
    Clock::time_point nextTurn = m_isShared ? Clock::now() : Clock::time_point::max();
    std::list<SharedPass> passes;
    while (!stop.stop_requested()) {
        admitArrivals(passes);
        passes.remove_if([dropsChores = m_dropsChores.exchange(false)](SharedPass& pass) {
            pass.dropCancelled(dropsChores);
            return pass.isIdle();
        });
        const auto pass = std::ranges::min_element(passes, {}, &SharedPass::urgency);
        const bool hasPass = pass != passes.end();
        {
            const std::lock_guard lock(m_mutex);
            m_choreProgress = hasPass ? pass->choreProgress() : std::nullopt;
        }
        if (Clock::now() >= nextTurn) {
            if (const std::optional<Errand> oldest = takeOldestErrand()) {
                perform(*oldest);
            }
            if (hasPass) {
                passes.front().runSlice(never);
                passes.splice(passes.end(), passes, passes.begin());
            }
            nextTurn = Clock::now() + betweenTurns;
        } else if (const std::optional<Errand> errand =
                       takeErrand(hasPass ? std::optional(pass->urgency()) : std::nullopt, stop)) {
            perform(*errand);
        } else if (hasPass) {
            pass->runSlice(m_hasNews);
            // Passes of one lane take turns.
            passes.splice(passes.end(), passes, pass);
        }
    }
}

} // namespace milliard
