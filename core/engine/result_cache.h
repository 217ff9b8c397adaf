#pragma once

#include "core/base/digest.h"

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace milliard {

/// Results, tiles, samples and sets of rows within one memory budget; the least recently used go first. For any thread.
class ResultCache {
public:
    explicit ResultCache(std::size_t budgetBytes) : m_budget(budgetBytes) {}

    /// A key must always be used with the same T.
    template <class T>
    std::shared_ptr<T> find(const Digest& key) {
        return std::static_pointer_cast<T>(findUntyped(key));
    }

    /// Replaces what the key had.
    void insert(const Digest& key, std::shared_ptr<const void> value, std::size_t bytes);
    void setBudget(std::size_t bytes);
    void clear();

private:
    struct Entry {
        Digest key;
        std::shared_ptr<void> value;
        std::size_t bytes;
    };

    std::shared_ptr<void> findUntyped(const Digest& key);
    /// Returns them, so that they are freed once the lock is let go.
    std::list<Entry> evictDownTo(std::size_t bytes);

    std::mutex m_mutex;
    std::size_t m_budget;
    std::size_t m_bytes = 0;
    /// The most recently used first.
    std::list<Entry> m_entries;
    std::unordered_map<Digest, std::list<Entry>::iterator> m_places;
};

} // namespace milliard
