#include "core/node/jobs.h"

#include "core/base/text.h"
#include "core/node/settings.h"

#include <QUuid>

namespace milliard::node {

Jobs::Jobs(int workers) {
    m_threads.emplace_back(std::bind_front(&Jobs::keepTime, this));
    for (int worker = 0; worker < workers; ++worker) {
        m_threads.emplace_back(std::bind_front(&Jobs::work, this));
    }
}

Jobs::~Jobs() {
    for (std::jthread& thread : m_threads) {
        thread.request_stop();
    }
}

const Jobs::EntryPtr& Jobs::entry(const std::string& id) const {
    const auto found = m_entries.find(id);
    if (found == m_entries.end()) {
        refuse(404, "there is no job {}", shortened(id));
    }
    return found->second;
}

void Jobs::announce() {
    ++m_changes;
    m_changed.notify_all();
}

std::string Jobs::add(Job job) {
    job.id = QUuid::createUuid().toString(QUuid::Id128).toStdString();
    job.creation = Job::Clock::now();
    const std::lock_guard lock(m_mutex);
    if (m_entries.size() >= TapSettings::keptJobs) {
        refuse(503, "the server keeps its limit of {} jobs; delete one, or try later", TapSettings::keptJobs);
    }
    m_entries.emplace(job.id, std::make_shared<Entry>(Entry{job, {}}));
    announce();
    return job.id;
}

Job Jobs::find(const std::string& id) const {
    const std::lock_guard lock(m_mutex);
    return entry(id)->job;
}

std::vector<Job> Jobs::all() const {
    std::vector<Job> jobs;
    const std::lock_guard lock(m_mutex);
    jobs.reserve(m_entries.size());
    for (const auto& [id, known] : m_entries) {
        jobs.push_back(known->job);
    }
    std::ranges::sort(jobs, std::greater(), &Job::creation);
    return jobs;
}

void Jobs::amend(const std::string& id, const std::function<void(Job&)>& change) {
    const std::lock_guard lock(m_mutex);
    change(entry(id)->job);
    announce();
}

void Jobs::start(const std::string& id) {
    const std::lock_guard lock(m_mutex);
    if (const EntryPtr& started = entry(id); started->job.phase == Job::Phase::Pending) {
        started->job.phase = Job::Phase::Queued;
        m_queue.push_back(started);
        announce();
    }
}

void Jobs::abort(const std::string& id) {
    const std::lock_guard lock(m_mutex);
    finish(*entry(id), Job::Phase::Aborted);
}

void Jobs::destroy(const std::string& id) {
    const std::lock_guard lock(m_mutex);
    finish(*entry(id), Job::Phase::Aborted);
    m_entries.erase(id);
}

void Jobs::finish(Entry& entry, Job::Phase phase, std::optional<Refusal> error) {
    if (entry.job.hasEnded()) {
        return;
    }
    entry.job.phase = phase;
    entry.job.end = Job::Clock::now();
    entry.job.error = std::move(error);
    // Its uploads are of no more use.
    entry.job.form = std::make_shared<Form>(Form{entry.job.form->parameters});
    entry.stop.request_stop();
    std::erase_if(m_queue, [&](const EntryPtr& queued) { return queued.get() == &entry; });
    announce();
}

Job Jobs::await(const std::string& id, const std::function<bool(const Job&)>& isAwaited, std::chrono::seconds longest,
                const Request& request) const {
    constexpr std::chrono::milliseconds betweenLooks(100);
    const auto deadline = std::chrono::steady_clock::now() + longest;
    std::unique_lock lock(m_mutex);
    while (!isAwaited(entry(id)->job) && std::chrono::steady_clock::now() < deadline && !request.isAbandoned()) {
        m_changed.wait_for(lock, betweenLooks);
    }
    return entry(id)->job;
}

void Jobs::work(const std::stop_token& closing) {
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, closing, [this] { return !m_queue.empty(); }) && !closing.stop_requested()) {
        const EntryPtr next = m_queue.front();
        m_queue.pop_front();
        next->job.phase = Job::Phase::Executing;
        next->job.start = Job::Clock::now();
        announce();

        Job job = next->job;
        lock.unlock();
        try {
            const std::stop_callback onClosing(closing, [&] { next->stop.request_stop(); });
            job.result = job.work(*job.form, Progress(next->stop.get_token()));
            job.phase = Job::Phase::Completed;
        } catch (const Refusal& refusal) {
            job.error = refusal;
            job.phase = Job::Phase::Error;
        } catch (const Cancelled&) {
            job.phase = Job::Phase::Aborted;
        }
        lock.lock();
        if (!next->job.hasEnded()) {
            next->job.result = std::move(job.result);
            finish(*next, job.phase, job.error);
        }
    }
}

void Jobs::keepTime(const std::stop_token& closing) {
    std::unique_lock lock(m_mutex);
    while (!closing.stop_requested()) {
        const Job::Clock::time_point now = Job::Clock::now();
        Job::Clock::time_point next = now + std::chrono::hours(1);
        std::erase_if(m_entries, [&](const auto& named) {
            Entry& known = *named.second;
            const Job& job = known.job;
            if (job.phase == Job::Phase::Executing && *job.start + job.duration <= now) {
                finish(known, Job::Phase::Aborted,
                       Refusal(400, fmt::format("the job took longer than its limit of {} s", job.duration.count())));
            }
            if (job.destruction <= now) {
                finish(known, Job::Phase::Aborted);
                return true;
            }
            next = std::min(
                {next, job.destruction, job.phase == Job::Phase::Executing ? *job.start + job.duration : next});
            return false;
        });
        m_changed.wait_until(lock, closing, next, [this, seen = m_changes] { return m_changes != seen; });
    }
}

} // namespace milliard::node
