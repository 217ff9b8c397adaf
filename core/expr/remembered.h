#pragma once

#include "core/base/digest.h"

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace milliard {

/// What `make` returns, shared with the latest calls for the same key and type. Every query and every check of a
/// workspace compiles its selections anew, and their outlines and lists of rows are costly to prepare. For any thread.
template <class T>
std::shared_ptr<const T> remembered(const Digest& key, const std::function<T()>& make) {
    constexpr std::size_t mostKept = 8;
    using Entry = std::pair<Digest, std::shared_ptr<const T>>;
    static std::mutex mutex;
    static std::list<Entry> latest;
    const std::scoped_lock lock(mutex);
    if (const auto known = std::ranges::find(latest, key, &Entry::first); known != latest.end()) {
        latest.splice(latest.begin(), latest, known);
    } else {
        latest.emplace_front(key, std::make_shared<const T>(make()));
        latest.resize(std::min(latest.size(), mostKept));
    }
    return latest.front().second;
}

} // namespace milliard
