#pragma once

#include <cstdint>
#include <filesystem>

namespace milliard {

/// MILLIARD_CACHE_DIR, or else "milliard" in the user's cache. It is created if need be; throws Error if that fails.
/// Eviction looks only at its subfolder "columns".
std::filesystem::path cacheDirectory();

/// The subfolder that holds the column cache's entries, created likewise.
std::filesystem::path columnCacheFolder();

/// Deletes the least recently used entries until `bytes` more stay within MILLIARD_CACHE_GB.
/// Whoever has mapped a deleted entry can go on reading it.
void makeRoomInColumnCache(std::uint64_t bytes);

void markAsUsed(const std::filesystem::path& entry);

} // namespace milliard
