#include "core/base/atomic_file.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <random>

namespace milliard {

AtomicFile::AtomicFile(std::filesystem::path destination)
    : m_destination(std::move(destination)),
      m_temporary(m_destination.parent_path() / fmt::format(".milliard-{:08x}.part", std::random_device()())),
      m_descriptor(::open(m_temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
    if (m_descriptor < 0) {
        failWithErrno();
    }
    // The lock ends with the process, however that ends.
    ::flock(m_descriptor, LOCK_EX | LOCK_NB);
}

bool AtomicFile::isAbandoned(const std::filesystem::path& path) {
    const int descriptor = path.extension() == ".part" ? ::open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return false;
    }
    // An empty one may be so new that it has not been locked yet.
    const bool isFree = ::lseek(descriptor, 0, SEEK_END) > 0 && ::flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    ::close(descriptor);
    return isFree;
}

AtomicFile::~AtomicFile() {
    ::close(m_descriptor);
    if (!m_temporary.empty()) {
        ::unlink(m_temporary.c_str());
    }
}

void AtomicFile::commit(Flush flush) {
    if ((flush == Flush::ToDisk && ::fsync(m_descriptor) != 0) ||
        ::rename(m_temporary.c_str(), m_destination.c_str()) != 0) {
        failWithErrno();
    }
    m_temporary.clear();
}

void AtomicFile::failWithErrno() const {
    const std::string cause = std::generic_category().message(errno);
    fail("cannot write {}: {}", m_destination.string(), cause);
}

} // namespace milliard
