#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace milliard {

/// An existing file, opened for writing. Every failure is an Error that names `destination`.
class OutputFile {
public:
    /// `path` is where the bytes go for now, and `destination` what the user knows the file as.
    OutputFile(std::filesystem::path path, std::filesystem::path destination);
    /// Standard output, which can only be appended to and has no path.
    OutputFile();
    ~OutputFile();

    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    const std::filesystem::path& path() const { return m_path; }
    const std::filesystem::path& destination() const { return m_destination; }

    /// Leads to the file for as long as this object lives, even after it was deleted.
    std::filesystem::path lastingPath() const;

    /// Starts each large write on its way to the disk at once.
    void writeThrough() { m_writesThrough = true; }

    /// Lets large writes of several threads overlap. It is for new files, since it reads what it will overwrite.
    void share() { m_isShared = true; }

    void append(std::string_view bytes);
    std::uint64_t appendedBytes() const { return m_appended; }

    /// For any number of threads at once.
    void writeAt(std::uint64_t offset, std::string_view bytes) const;

    /// Fails now if the disk cannot hold `size` more bytes.
    void requireRoom(std::uint64_t size) const;
    /// Makes the file `size` bytes long, with zeros, and fails now if the disk cannot hold that many.
    void reserve(std::uint64_t size) const;

private:
    void providePages(std::uint64_t offset, std::size_t size) const;
    void startWriteback(std::uint64_t offset, std::size_t size) const;
    [[noreturn]] void failWithErrno() const;

    std::filesystem::path m_path;
    std::filesystem::path m_destination;
    int m_descriptor;
    std::uint64_t m_appended = 0;
    bool m_writesThrough = false;
    bool m_isShared = false;
};

/// Fills one region of a file from front to back, gathering small pieces into large writes.
class FileCursor {
public:
    FileCursor(const OutputFile& file, std::uint64_t offset, std::size_t bufferBytes)
        : m_file(&file), m_offset(offset), m_bufferBytes(bufferBytes) {}

    void put(const void* bytes, std::size_t count);
    /// Must follow the last put().
    void flush();

private:
    const OutputFile* m_file;
    std::uint64_t m_offset;
    std::size_t m_bufferBytes;
    std::string m_pending;
};

} // namespace milliard
