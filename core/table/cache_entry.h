#pragma once

#include "core/base/atomic_file.h"
#include "core/table/mapped_file.h"
#include "core/table/output_file.h"

#include <chrono>

// The files of the cache, whatever they hold. Any of them may be deleted or damaged at any time.
namespace milliard {

/// Null if the entry is missing, or was written to after it was finished.
std::shared_ptr<MappedFile> findEntry(const std::string& name);
bool hasEntry(const std::string& name);
void removeEntry(const std::string& name);

/// Builds an entry, which others see only once it is whole.
class PendingEntry {
public:
    /// Evicts others to make room for about `bytes`. Throws Error.
    PendingEntry(const std::string& name, std::uint64_t bytes);

    OutputFile& file() { return m_file; }
    const OutputFile& file() const { return m_file; }

    std::shared_ptr<MappedFile> mapSoFar() const;
    std::shared_ptr<MappedFile> commit(AtomicFile::Flush flush);
    /// For an entry without checksums. It waits for the disk only if the entry has taken long to make.
    std::shared_ptr<MappedFile> commit();

private:
    std::filesystem::path m_path;
    AtomicFile m_pending;
    OutputFile m_file;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

/// For small entries, which are checked whole when they are read. Storing throws Error.
void storeNote(const std::string& name, std::string_view bytes);
std::optional<std::string> loadNote(const std::string& name);

} // namespace milliard
