#pragma once

#include "core/base/atomic_file.h"

#include <string>

namespace milliard::script {

/// Throws Error, also for a file larger than limits::scriptBytes.
std::string readTextFile(const std::filesystem::path& file);
/// The file appears whole or not at all. Throws Error.
void writeTextFile(const std::filesystem::path& file, std::string_view text,
                   AtomicFile::Flush flush = AtomicFile::Flush::ToDisk);

} // namespace milliard::script
