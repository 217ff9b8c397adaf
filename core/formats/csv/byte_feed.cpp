#include "core/formats/csv/byte_feed.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace milliard::csv {
namespace {

constexpr std::size_t bytesPerRead = std::size_t{256} << 10;
constexpr std::size_t rememberedBytes = 1024;

} // namespace

ByteFeed::ByteFeed() : m_name("standard input"), m_descriptor(STDIN_FILENO), m_buffer(bytesPerRead, '\0') {}

// Opening a pipe would block until it has a writer, where Ctrl+C cannot reach it.
ByteFeed::ByteFeed(const std::filesystem::path& followed)
    : m_name(followed.string()), m_descriptor(::open(followed.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (m_descriptor < 0) {
        failToRead();
    }
    m_buffer.resize(bytesPerRead);
    if (std::error_code ignored; std::filesystem::is_regular_file(followed, ignored)) {
        m_path = std::filesystem::absolute(followed);
    }
}

ByteFeed::~ByteFeed() {
    if (m_descriptor != STDIN_FILENO) {
        ::close(m_descriptor);
    }
}

void ByteFeed::failToRead() const {
    fail("cannot read {}: {}", m_name, std::generic_category().message(errno));
}

ByteFeed::Arrival ByteFeed::read(std::chrono::milliseconds patience) {
    using enum RowStream::Supply;
    if (m_path.empty()) {
        if (pollfd waiting{m_descriptor, POLLIN}; ::poll(&waiting, 1, static_cast<int>(patience.count())) <= 0) {
            return {{}, Paused};
        }
        const std::string_view bytes = readSome();
        return {bytes, bytes.empty() ? Ended : Flowing};
    }

    std::string_view bytes = readSome();
    if (bytes.empty()) {
        std::this_thread::sleep_for(patience);
        bytes = readSome();
    }
    checkUnchanged();
    if (bytes.empty()) {
        checkInPlace();
        return {{}, Paused};
    }
    m_offset += std::ssize(bytes);
    m_lastBytes += bytes.substr(bytes.size() - std::min(bytes.size(), rememberedBytes));
    m_lastBytes.erase(0, m_lastBytes.size() - std::min(m_lastBytes.size(), rememberedBytes));
    return {bytes, Flowing};
}

std::string_view ByteFeed::readSome() {
    const ssize_t count = ::read(m_descriptor, m_buffer.data(), m_buffer.size());
    if (count < 0) {
        failToRead();
    }
    return {m_buffer.data(), static_cast<std::size_t>(count)};
}

void ByteFeed::checkUnchanged() const {
    std::string found(m_lastBytes.size(), '\0');
    const ssize_t count = ::pread(m_descriptor, found.data(), found.size(), m_offset - std::ssize(found));
    if (count != std::ssize(found) || found != m_lastBytes) {
        fail("{} was {} while it was being followed; start again to read it as it is now", m_name,
             count < std::ssize(found) ? "truncated" : "overwritten");
    }
}

void ByteFeed::checkInPlace() const {
    struct stat opened{};
    struct stat named{};
    if (::stat(m_path.c_str(), &named) != 0) {
        fail("{} was removed or renamed while it was being followed", m_name);
    }
    if (::fstat(m_descriptor, &opened) != 0 || opened.st_ino != named.st_ino || opened.st_dev != named.st_dev) {
        fail("{} was replaced while it was being followed; start again to read it as it is now", m_name);
    }
}

} // namespace milliard::csv
