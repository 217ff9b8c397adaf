#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace milliard {

/// MILLIARD_CACHE_DIR, or else "milliard" in the user's cache. It is created if need be; throws Error if that fails.
std::filesystem::path cacheDirectory();

/// The subfolder that holds the entries, created likewise. Nothing outside it is ever deleted.
std::filesystem::path cacheEntryFolder();

/// In bytes. It is kept beside the entries, so that the window and the command line agree. MILLIARD_CACHE_GB wins.
std::uint64_t diskBudget();
void setDiskBudget(std::uint64_t bytes);

std::uint64_t cacheSize();

/// Deletes the least recently used entries until `bytes` more stay within the budget.
/// Whoever has mapped a deleted entry can go on reading it.
void makeRoomInCache(std::uint64_t bytes);
/// For an entry that has been written, but has not got its name yet.
void makeRoomFor(const std::filesystem::path& file);
void clearCache();

/// Added to the name of an entry that may not have reached the disk, and that a power cut would leave with holes. It
/// differs after each start of the system. Such an entry is flushed and loses it when the cache is next looked over.
const std::string& unflushedSuffix();

void markAsUsed(const std::filesystem::path& entry);

} // namespace milliard
