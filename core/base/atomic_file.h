#pragma once

#include <filesystem>

namespace milliard {

/// A file that appears whole or not at all: it is written under a temporary name beside its destination.
class AtomicFile {
public:
    /// Creates the temporary file, empty.
    explicit AtomicFile(std::filesystem::path destination);
    /// Removes the temporary file unless it was committed.
    ~AtomicFile();

    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    const std::filesystem::path& temporaryPath() const { return m_temporary; }

    /// Flushes to disk and renames.
    void commit();

private:
    [[noreturn]] void failWithErrno() const;

    std::filesystem::path m_destination;
    std::filesystem::path m_temporary;
    int m_descriptor = -1;
};

} // namespace milliard
