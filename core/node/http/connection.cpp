#include "core/node/http/connection.h"

#include "core/node/settings.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace milliard::node {

Connection::Connection(int socket)
    : m_socket(socket), m_allowance(HttpSettings::headBytes),
      m_deadline(Clock::now() + std::chrono::seconds(HttpSettings::secondsForHead)) {}

Connection::~Connection() {
    ::close(m_socket);
}

void Connection::allowMore() {
    m_allowance = HttpSettings::headBytes;
    m_deadline = Clock::now() + std::chrono::seconds(HttpSettings::secondsOfSilence);
}

void Connection::linger() {
    ::shutdown(m_socket, SHUT_WR);
    m_deadline = Clock::now() + std::chrono::seconds(HttpSettings::secondsForHead);
    while (refill()) {
    }
}

void Connection::hangUp() const {
    ::shutdown(m_socket, SHUT_RDWR);
}

bool Connection::isHungUp() const {
    return becomes(POLLRDHUP, {});
}

bool Connection::becomes(short event, Clock::duration within) const {
    pollfd watched{m_socket, event, 0};
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(within).count();
    return milliseconds >= 0 && ::poll(&watched, 1, static_cast<int>(milliseconds)) > 0;
}

bool Connection::refill() {
    const ssize_t count =
        becomes(POLLIN, m_deadline - Clock::now()) ? ::recv(m_socket, m_buffer.data(), m_buffer.size(), 0) : 0;
    m_unread = {m_buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
    return count > 0;
}

bool Connection::is_readable() const {
    return !m_unread.empty() || becomes(POLLIN, m_deadline - Clock::now());
}

bool Connection::is_writable() const {
    return becomes(POLLOUT, std::chrono::seconds(HttpSettings::secondsOfSilence));
}

ssize_t Connection::read(char* bytes, std::size_t size) {
    if (m_allowance == 0 || (m_unread.empty() && !refill())) {
        return -1;
    }
    const std::size_t count = m_unread.copy(bytes, std::min(size, m_allowance));
    m_unread.remove_prefix(count);
    m_allowance -= count;
    return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* bytes, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = is_writable() ? ::send(m_socket, bytes + done, size - done, MSG_NOSIGNAL) : -1;
        if (count < 0) {
            hangUp();
            return -1;
        }
        done += static_cast<std::size_t>(count);
    }
    return static_cast<ssize_t>(size);
}

} // namespace milliard::node
