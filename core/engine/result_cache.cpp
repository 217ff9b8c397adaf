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

void ResultCache::insert(const Digest& key, std::shared_ptr<void> value, std::size_t bytes) {
    const std::lock_guard lock(m_mutex);
    if (bytes > m_budget || m_places.contains(key)) {
        return;
    }
    m_entries.push_front({key, std::move(value), bytes});
    m_places[key] = m_entries.begin();
    for (m_bytes += bytes; m_bytes > m_budget; m_entries.pop_back()) {
        m_bytes -= m_entries.back().bytes;
        m_places.erase(m_entries.back().key);
    }
}

} // namespace milliard
