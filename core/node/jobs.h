#pragma once

#include "core/node/http/messages.h"
#include "core/scan/progress.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <thread>

namespace milliard::node {

/// A query on its way through UWS's phases.
struct Job {
    using Clock = std::chrono::system_clock;
    enum class Phase : std::uint8_t { Pending, Queued, Executing, Completed, Error, Aborted };
    /// Throws Refusal and Cancelled, and nothing else.
    using Work = std::function<Response(const Form&, const Progress&)>;

    Work work;
    std::shared_ptr<const Form> form;
    /// How long it may execute.
    std::chrono::seconds duration{};
    Clock::time_point destruction;

    std::string id;
    Phase phase = Phase::Pending;
    Clock::time_point creation;
    std::optional<Clock::time_point> start;
    std::optional<Clock::time_point> end;
    Response result;
    std::optional<Refusal> error;

    bool hasEnded() const { return phase >= Phase::Completed; }
};

/// Runs a few jobs at once, in the order that they were started, and ends each in its time. For any thread. An unknown
/// id is refused.
class Jobs {
public:
    explicit Jobs(int workers);
    ~Jobs();

    /// Returns its id.
    std::string add(Job job);
    Job find(const std::string& id) const;
    /// The newest first.
    std::vector<Job> all() const;

    /// For its form and its times. `change` may throw.
    void amend(const std::string& id, const std::function<void(Job&)>& change);
    /// These do nothing to a job that is past them.
    void start(const std::string& id);
    void abort(const std::string& id);
    void destroy(const std::string& id);

    /// The job as it is when `isAwaited` holds, when the time is up, or when the client has left.
    Job await(const std::string& id, const std::function<bool(const Job&)>& isAwaited, std::chrono::seconds longest,
              const Request& request) const;

private:
    struct Entry {
        Job job;
        std::stop_source stop;
    };
    using EntryPtr = std::shared_ptr<Entry>;

    const EntryPtr& entry(const std::string& id) const;
    void announce();
    void finish(Entry& entry, Job::Phase phase, std::optional<Refusal> error = {});
    void work(const std::stop_token& closing);
    void keepTime(const std::stop_token& closing);

    mutable std::mutex m_mutex;
    mutable std::condition_variable_any m_changed;
    std::uint64_t m_changes = 0;
    std::map<std::string, EntryPtr> m_entries;
    std::deque<EntryPtr> m_queue;
    std::vector<std::jthread> m_threads;
};

} // namespace milliard::node
