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

    /// Skipping the flush suits a file whose reader checks every byte, and can do without it after a power cut.
    enum class Flush : bool { Skip, ToDisk };
    void commit(Flush flush = Flush::ToDisk);

    /// It must lie in the same folder.
    void setDestination(std::filesystem::path destination) { m_destination = std::move(destination); }

    /// Whether `path` is the temporary file of a program that was killed.
    static bool isAbandoned(const std::filesystem::path& path);

private:
    [[noreturn]] void failWithErrno() const;

    std::filesystem::path m_destination;
    std::filesystem::path m_temporary;
    int m_descriptor = -1;
};

} // namespace milliard
