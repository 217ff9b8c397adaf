#include "core/table/mapped_file.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace milliard {
namespace {

struct Descriptor {
    int number;
    ~Descriptor() { ::close(number); }
};

[[noreturn]] void failToOpen(const std::string& name) {
    const std::string cause = std::generic_category().message(errno);
    fail("cannot open {}: {}", name, cause);
}

} // namespace

MappedFile::MappedFile(const std::filesystem::path& path, const std::filesystem::path& finalPath)
    : m_name(finalPath.empty() ? path : finalPath) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status{};
    if (file.number < 0 || ::fstat(file.number, &status) != 0) {
        failToOpen(m_name);
    }
    if (!S_ISREG(status.st_mode)) {
        fail("cannot open {}: it is {}, not a file", m_name, S_ISDIR(status.st_mode) ? "a folder" : "a pipe or device");
    }
    m_absolutePath = std::filesystem::absolute(m_name);
    m_device = status.st_dev;
    m_inode = status.st_ino;
    m_modified = status.st_mtim;
    m_changed = status.st_ctim;

    const auto size = static_cast<std::size_t>(status.st_size);
    if (size > 0) {
        const void* mapping = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number, 0);
        if (mapping == MAP_FAILED) {
            failToOpen(m_name);
        }
        m_bytes = {static_cast<const char*>(mapping), size};
    }
    m_guard.emplace(m_bytes);
}

MappedFile::~MappedFile() {
    m_guard.reset();
    if (!m_bytes.empty()) {
        ::munmap(const_cast<char*>(m_bytes.data()), m_bytes.size());
    }
}

std::string_view MappedFile::slice(std::uint64_t offset, std::uint64_t count, std::uint64_t itemBytes) const {
    if (count == 0 || itemBytes == 0) {
        return m_bytes.substr(0, 0);
    }
    if (offset > m_bytes.size() || count > (m_bytes.size() - offset) / itemBytes) {
        fail("{} is truncated: it has {} bytes, but its data reach to byte {:.0f}", m_name, m_bytes.size(),
             static_cast<double>(offset) + static_cast<double>(count) * static_cast<double>(itemBytes));
    }
    return m_bytes.substr(offset, count * itemBytes);
}

Digest MappedFile::fingerprint() const {
    return Digest()
        .with(m_absolutePath.lexically_normal().native())
        .with(m_inode)
        .with(m_bytes.size())
        .with(m_modified.tv_sec)
        .with(m_modified.tv_nsec)
        .with(m_changed.tv_sec)
        .with(m_changed.tv_nsec);
}

void MappedFile::checkIntact() const {
    struct stat now{};
    const bool sameFile = ::stat(m_absolutePath.c_str(), &now) == 0 && now.st_dev == m_device && now.st_ino == m_inode;
    if (sameFile && static_cast<std::size_t>(now.st_size) < m_bytes.size()) {
        fail("{} has shrunk since it was opened; open it again", m_name);
    }
    if (sameFile && (now.st_mtim.tv_sec != m_modified.tv_sec || now.st_mtim.tv_nsec != m_modified.tv_nsec)) {
        fail("{} has changed since it was opened; open it again", m_name);
    }
    if (m_guard->hasFaulted()) {
        fail("{} can no longer be read: it has shrunk, or its disk has failed", m_name);
    }
}

void MappedFile::advise(std::string_view part, int advice) const {
    const std::size_t intoPage = static_cast<std::size_t>(part.data() - m_bytes.data()) % ::sysconf(_SC_PAGESIZE);
    ::madvise(const_cast<char*>(part.data() - intoPage), part.size() + intoPage, advice);
}

void MappedFile::expect(std::string_view part) const {
    advise(part, MADV_WILLNEED);
}

void MappedFile::release(std::string_view part) const {
    advise(part, MADV_DONTNEED);
}

} // namespace milliard
