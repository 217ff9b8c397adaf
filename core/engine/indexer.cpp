#include "core/engine/indexer.h"

#include "core/index/index_builder.h"
#include "core/table/cache_entry.h"
#include "core/table/cache_folder.h"

#include <sys/resource.h>
#include <unistd.h>

namespace milliard {
namespace {

/// The least goes first: the hand's plane, and a whole table's before a selection's.
std::pair<bool, bool> rankOf(const Indexer::Wish& wish) {
    return {!wish.isUnderHand, wish.plane.where.has_value()};
}

} // namespace

void Indexer::Watchers::add(const std::stop_token& watcher) {
    std::erase_if(m_tokens, [&](const std::stop_token& token) { return token.stop_requested() || token == watcher; });
    if (watcher.stop_possible()) {
        m_tokens.push_back(watcher);
    }
}

bool Indexer::Watchers::areAny() const {
    return !std::ranges::all_of(m_tokens, &std::stop_token::stop_requested);
}

Indexer::Indexer(const Tuning& tuning, std::size_t workers)
    : m_tuning(tuning), m_executor(static_cast<int>(workers), Executor::Threads::OfItsOwn),
      m_thread([this](const std::stop_token& closing) { work(closing); }) {}

Indexer::~Indexer() {
    stop(Engine::Stop::ForNow);
}

Indexer::IndexPtr Indexer::find(const Plane& plane, const std::stop_token& watcher) {
    {
        const std::lock_guard lock(m_mutex);
        const auto held = std::ranges::find(m_held, plane.key, [](const Held& each) { return each.index->key(); });
        if (held != m_held.end()) {
            held->watchers.add(watcher);
            m_held.splice(m_held.begin(), m_held, held);
            return held->index;
        }
        if (m_tuning.preparation != Tuning::Preparation::Kept || m_distrusted.contains(plane.key)) {
            return nullptr;
        }
    }
    Held loaded{PlaneIndex::load(plane)};
    if (loaded.index) {
        loaded.watchers.add(watcher);
        hold(loaded);
    }
    return loaded.index;
}

void Indexer::hold(const Held& held) {
    constexpr std::size_t mostHeld = 32;
    // Unmapping takes a while, so it waits until the lock is let go.
    std::list<Held> before;
    const std::lock_guard lock(m_mutex);
    before = m_held;
    m_held.remove_if([&](const Held& other) {
        return other.index->key() == held.index->key() ||
               (!other.watchers.areAny() && !hasEntry(indexEntryName(other.index->key())));
    });
    m_held.push_front(held);
    m_held.resize(std::min(m_held.size(), mostHeld));
    m_distrusted.erase(held.index->key());
}

std::vector<Indexer::IndexPtr> Indexer::all() const {
    const std::lock_guard lock(m_mutex);
    std::vector<IndexPtr> indexes(m_held.size());
    std::ranges::transform(m_held, indexes.begin(), &Held::index);
    return indexes;
}

void Indexer::discard(const Digest& key) {
    {
        const std::lock_guard lock(m_mutex);
        m_held.remove_if([&](const Held& held) { return held.index->key() == key; });
        m_distrusted.insert(key);
    }
    removeEntry(indexEntryName(key));
}

void Indexer::wish(Wish wish, const std::stop_token& watcher) {
    const std::lock_guard lock(m_mutex);
    const Digest key = wish.plane.key;
    if (m_refused.contains(key) ||
        std::ranges::any_of(m_held, [&](const Held& held) { return held.index->key() == key; })) {
        return;
    }
    for (Wish& other : m_wishes) {
        // The hand has moved on, unless this is another layer of the same view.
        other.isUnderHand &= !wish.isUnderHand || other.plane.title == wish.plane.title;
    }
    auto known = std::ranges::find(m_wishes, key, [](const Wish& each) { return each.plane.key; });
    if (known == m_wishes.end()) {
        known = m_wishes.insert(known, std::move(wish));
    } else {
        known->isUnderHand |= wish.isUnderHand;
    }
    known->watchers.add(watcher);
    if (m_current != nullptr && rankOf(*known) < rankOf(*m_current) && m_state.progress < 0.5 &&
        !std::exchange(m_current->hasGivenWay, true)) {
        m_interruption.request_stop();
    }
    m_arrival.notify_one();
}

void Indexer::stop(Engine::Stop how) {
    const std::lock_guard lock(m_mutex);
    for (Wish& wish : m_wishes) {
        if (how == Engine::Stop::ForGood) {
            m_refused.insert(wish.plane.key);
        }
        wish.watchers = {};
    }
    m_interruption.request_stop();
}

void Indexer::setScratchBudget(std::size_t bytes) {
    const std::vector<IndexPtr> before = all();
    const std::lock_guard lock(m_mutex);
    m_held.remove_if([](const Held& held) { return !hasEntry(indexEntryName(held.index->key())); });
    m_scratchBytes = bytes;
    m_refused.clear();
    m_state.problem.clear();
}

void Indexer::dropAll() {
    stop(Engine::Stop::ForNow);
    std::list<Held> dropped;
    const std::lock_guard lock(m_mutex);
    dropped.swap(m_held);
    m_refused.clear();
    m_state.problem.clear();
}

Engine::Indexing Indexer::state() const {
    const std::lock_guard lock(m_mutex);
    Engine::Indexing state = m_state;
    state.isIdle = m_wishes.empty();
    return state;
}

void Indexer::checkBudget(std::uint64_t bytes) const {
    // An index in use takes up the disk even once it has been evicted, so it is no good evicting it.
    std::uint64_t inUse = 0;
    for (const std::lock_guard lock(m_mutex); const Held& held : m_held) {
        inUse += held.watchers.areAny() ? held.index->bytes() : 0;
    }
    if (const std::uint64_t budget = diskBudget(); bytes + inUse > budget) {
        fail("it needs {:.3g} GB, and the disk budget leaves {:.3g} GB", static_cast<double>(bytes) / 1e9,
             static_cast<double>(budget - std::min(inUse, budget)) / 1e9);
    }
}

void Indexer::build(const Wish& wish, const Progress& progress) {
    const auto start = std::chrono::steady_clock::now();
    std::unique_lock lock(m_mutex);
    const IndexShape shape{m_tuning.leafRows, m_tuning.segmentRows, m_scratchBytes, m_tuning.shape};
    lock.unlock();
    IndexBuilder builder(wish.plane, *wish.sample, wish.members, shape);
    checkBudget(builder.expectedBytes());
    const IndexPtr index = builder.build(m_executor, progress);
    lock.lock();
    const Held held{index, wish.watchers};
    lock.unlock();
    hold(held);
    lock.lock();
    m_state.latest = {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                      builder.secondsWriting(), index->bytes()};
    m_state.problem.clear();
}

void Indexer::work(const std::stop_token& closing) {
    std::unique_lock lock(m_mutex);
    while (m_arrival.wait(lock, closing, [this] { return !m_wishes.empty(); })) {
        // On Linux this is a thread's own, and the threads that it starts inherit it. It is not lowered before there is
        // work, or on a busy machine every engine would be slow to close.
        ::setpriority(PRIO_PROCESS, static_cast<id_t>(::gettid()), PRIO_MAX - 1);
        const auto wish = std::ranges::min_element(m_wishes, {}, rankOf);
        if (!wish->watchers.areAny()) {
            m_wishes.erase(wish);
            continue;
        }
        m_current = &*wish;
        m_interruption = {};
        m_state.subject = wish->plane.title;
        m_state.progress = 0;
        const Progress progress(m_interruption.get_token(), [this](double done) {
            const std::lock_guard reporting(m_mutex);
            m_state.progress = done;
            if (!m_current->watchers.areAny()) {
                throw Cancelled();
            }
        });
        lock.unlock();
        bool isOver = true;
        std::string problem;
        try {
            build(*wish, progress);
        } catch (const Cancelled&) {
            isOver = false;
        } catch (const std::exception& error) {
            problem = fmt::format("{} cannot be indexed: {}", wish->plane.title, error.what());
        }
        lock.lock();
        if (!problem.empty()) {
            m_state.problem = problem;
            m_refused.insert(wish->plane.key);
        }
        m_current = nullptr;
        m_state.subject.clear();
        if (isOver) {
            m_wishes.erase(wish);
        }
    }
}

} // namespace milliard
