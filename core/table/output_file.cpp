#include "core/table/output_file.h"

#include "core/base/error.h"
#include "core/table/work_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>

namespace milliard {

OutputFile::OutputFile(std::filesystem::path path, std::filesystem::path destination)
    : m_path(std::move(path)), m_destination(std::move(destination)),
      m_descriptor(::open(m_path.c_str(), O_RDWR | O_CLOEXEC)) {
    if (m_descriptor < 0) {
        failWithErrno();
    }
}

OutputFile::OutputFile() : m_destination("standard output"), m_descriptor(STDOUT_FILENO) {}

OutputFile::~OutputFile() {
    if (!m_path.empty()) {
        ::close(m_descriptor);
    }
}

std::filesystem::path OutputFile::lastingPath() const {
    return fmt::format("/proc/self/fd/{}", m_descriptor);
}

void OutputFile::append(std::string_view bytes) {
    requireWorkRoom(m_appended + bytes.size());
    for (std::string_view rest = bytes; !rest.empty();) {
        const ssize_t written = ::write(m_descriptor, rest.data(), rest.size());
        if (written >= 0) {
            rest.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            failWithErrno();
        }
    }
    startWriteback(m_appended, bytes.size());
    m_appended += bytes.size();
}

void OutputFile::writeAt(std::uint64_t offset, std::string_view bytes) const {
    if (m_isShared && bytes.size() >= std::size_t{1} << 20) {
        // The last byte goes first, so that the file reaches that far.
        writeAt(offset + bytes.size() - 1, bytes.substr(bytes.size() - 1));
        providePages(offset, bytes.size());
    }
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t written =
            ::pwrite(m_descriptor, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
        if (written >= 0) {
            done += static_cast<std::size_t>(written);
        } else if (errno != EINTR) {
            failWithErrno();
        }
    }
    startWriteback(offset, bytes.size());
}

void OutputFile::requireRoom(std::uint64_t size) const {
    requireWorkRoom(size);
    struct statvfs disk{};
    if (::fstatvfs(m_descriptor, &disk) == 0 && disk.f_blocks > 0 && size > disk.f_bavail * disk.f_frsize) {
        fail("cannot write {}: it needs {:.3g} GB, and the disk has {:.3g} GB free", m_destination.string(),
             static_cast<double>(size) / 1e9, static_cast<double>(disk.f_bavail * disk.f_frsize) / 1e9);
    }
}

void OutputFile::reserve(std::uint64_t size) const {
    requireRoom(size);
    if (::ftruncate(m_descriptor, static_cast<off_t>(size)) != 0) {
        failWithErrno();
    }
}

/// Writes to one file exclude each other, and spend much of their time on getting new pages. Reading a hole gets the
/// same pages, and excludes nobody.
void OutputFile::providePages(std::uint64_t offset, std::size_t size) const {
    const std::size_t intoPage = offset % ::sysconf(_SC_PAGESIZE);
    void* pages = ::mmap(nullptr, intoPage + size, PROT_READ, MAP_SHARED | MAP_POPULATE, m_descriptor,
                         static_cast<off_t>(offset - intoPage));
    if (pages != MAP_FAILED) {
        ::munmap(pages, intoPage + size);
    }
}

/// Lets the disk work while the next rows are made, and not only during the final flush, which cannot be cancelled.
void OutputFile::startWriteback(std::uint64_t offset, std::size_t size) const {
    if (m_writesThrough && size >= std::size_t{128} << 10) {
        ::sync_file_range(m_descriptor, static_cast<off_t>(offset), static_cast<off_t>(size), SYNC_FILE_RANGE_WRITE);
    }
}

void OutputFile::failWithErrno() const {
    const std::string cause = std::generic_category().message(errno);
    fail("cannot write {}: {}", m_destination.string(), cause);
}

void FileCursor::put(const void* bytes, std::size_t count) {
    const std::string_view piece(static_cast<const char*>(bytes), count);
    if (m_pending.size() + count > m_bufferBytes) {
        flush();
    }
    if (count > m_bufferBytes / 4 && m_pending.empty()) {
        m_file->writeAt(m_offset, piece);
        m_offset += count;
    } else {
        m_pending += piece;
    }
}

void FileCursor::flush() {
    m_file->writeAt(m_offset, m_pending);
    m_offset += m_pending.size();
    m_pending.clear();
}

} // namespace milliard
