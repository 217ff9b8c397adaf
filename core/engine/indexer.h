#pragma once

#include "core/engine/engine.h"
#include "core/engine/tuning.h"
#include "core/index/plane_index.h"
#include "core/select/row_set.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>
#include <thread>

namespace milliard {

/// Holds the plane indexes, and builds those that are wished for, one at a time and at the lowest priority that the
/// system has. For any thread.
class Indexer {
public:
    using IndexPtr = std::shared_ptr<const PlaneIndex>;

    /// The tokens of the queries that have asked about a plane.
    class Watchers {
    public:
        void add(const std::stop_token& watcher);
        bool areAny() const;

    private:
        std::vector<std::stop_token> m_tokens;
    };

    struct Wish {
        Plane plane;
        std::shared_ptr<const Table> sample;
        /// Of the plane's filter. May be null.
        std::shared_ptr<RowSet> members;
        bool isUnderHand = false;
        /// It lapses when none is left.
        Watchers watchers;
        /// It gives way only once, or a restless hand would never get an index.
        bool hasGivenWay = false;
    };

    Indexer(const Tuning& tuning, std::size_t workers);
    ~Indexer();

    /// From memory, or else from the disk. Null if there is none.
    IndexPtr find(const Plane& plane, const std::stop_token& watcher);
    /// Those in memory, of any table.
    std::vector<IndexPtr> all() const;
    /// It is damaged.
    void discard(const Digest& key);

    void wish(Wish wish, const std::stop_token& watcher);
    void stop(Engine::Stop how);
    /// Also gives the planes that were refused another chance, and lets go of indexes that were evicted.
    void setScratchBudget(std::size_t bytes);
    void dropAll();

    Engine::Indexing state() const;

private:
    struct Held {
        IndexPtr index;
        Watchers watchers;
    };

    void work(const std::stop_token& closing);
    /// Throws Error and Cancelled.
    void build(const Wish& wish, const Progress& progress);
    /// Also lets go of those that were evicted from the disk and are not watched.
    void hold(const Held& held);
    void checkBudget(std::uint64_t bytes) const;

    const Tuning& m_tuning;
    Executor m_executor;

    mutable std::mutex m_mutex;
    std::condition_variable_any m_arrival;
    std::size_t m_scratchBytes = 0;
    /// The most recently used first.
    std::list<Held> m_held;
    std::set<Digest> m_distrusted;
    std::set<Digest> m_refused;
    /// The one that is being built stays here until it ends.
    std::list<Wish> m_wishes;
    Wish* m_current = nullptr;
    std::stop_source m_interruption;
    Engine::Indexing m_state;
    std::jthread m_thread;
};

} // namespace milliard
