#include "core/engine/result_cache.h"

namespace milliard {

std::shared_ptr<void> ResultCache::findUntyped(const Digest& key) {
    const std::lock_guard lock(m_mutex);
    const auto place = m_places.find(key);
    if (place == m_places.end()) {
        return nullptr;
    }
    m_entries.splice(m_entries.begin(), m_entries, place->second);
    return place->second->value;
}

void ResultCache::insert(const Digest& key, std::shared_ptr<const void> value, std::size_t bytes) {
    std::list<Entry> evicted;
    const std::lock_guard lock(m_mutex);
    if (const auto place = m_places.find(key); place != m_places.end()) {
        m_bytes -= place->second->bytes;
        evicted.splice(evicted.end(), m_entries, place->second);
        m_places.erase(place);
    }
    if (bytes <= m_budget) {
        evicted.splice(evicted.end(), evictDownTo(m_budget - bytes));
        m_entries.push_front({key, std::const_pointer_cast<void>(std::move(value)), bytes});
        m_places[key] = m_entries.begin();
        m_bytes += bytes;
    }
}

void ResultCache::setBudget(std::size_t bytes) {
    const std::lock_guard lock(m_mutex);
    m_budget = bytes;
    evictDownTo(bytes);
}

void ResultCache::clear() {
    const std::lock_guard lock(m_mutex);
    evictDownTo(0);
}

std::list<ResultCache::Entry> ResultCache::evictDownTo(std::size_t bytes) {
    std::list<Entry> evicted;
    while (m_bytes > bytes) {
        m_bytes -= m_entries.back().bytes;
        m_places.erase(m_entries.back().key);
        evicted.splice(evicted.end(), m_entries, std::prev(m_entries.end()));
    }
    return evicted;
}

} // namespace milliard
