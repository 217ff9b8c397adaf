#pragma once

#include "core/table/mapped_file.h"

// The files that only this process sees: scratch, and tables that are used once. They have no bound but the disk,
// unless one is set. For any thread.
namespace milliard {

/// From now on they take about so much together, and no other file is written that would not fit beside them.
void limitWorkFiles(std::uint64_t bytes);

/// What the limit leaves.
std::uint64_t workRoom();
/// Throws Error if it leaves less.
void requireWorkRoom(std::uint64_t bytes);

/// The same file, which counts against the limit for as long as it is mapped.
std::shared_ptr<MappedFile> asWorkFile(std::shared_ptr<MappedFile> file);

} // namespace milliard
