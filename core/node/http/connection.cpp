#include "core/node/http/connection.h"

#include "core/node/settings.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace milliard::node {

Connection::Connection(int socket, Tls::Session session) : m_socket(socket), m_session(std::move(session)) {
    allowHead();
}

Connection::~Connection() {
    ::close(m_socket);
}

void Connection::allowHead() {
    m_allowance = HttpSettings::headBytes;
    m_deadline = Clock::now() + std::chrono::seconds(HttpSettings::secondsForHead);
}

void Connection::allowMore() {
    m_allowance = HttpSettings::headBytes;
    m_deadline = Clock::now() + std::chrono::seconds(HttpSettings::secondsOfSilence);
}

void Connection::linger() {
    if (m_session) {
        SSL_shutdown(m_session.get());
        m_session.reset();
    }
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

template <class Move>
std::size_t Connection::persist(const Move& move, short event, Clock::time_point deadline) {
    for (bool isReady = Clock::now() < deadline; isReady; isReady = becomes(event, deadline - Clock::now())) {
        ERR_clear_error();
        const ssize_t count = move();
        if (count > 0) {
            return static_cast<std::size_t>(count);
        }
        if (m_session) {
            // During a handshake, a read may have to write.
            const int need = SSL_get_error(m_session.get(), static_cast<int>(count));
            if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) {
                SSL_set_quiet_shutdown(m_session.get(), 1);
                break;
            }
            event = need == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
        } else if (count == 0 || errno != EAGAIN) {
            break;
        }
    }
    return 0;
}

bool Connection::refill() {
    const auto receive = [this]() -> ssize_t {
        return m_session ? SSL_read(m_session.get(), m_buffer.data(), static_cast<int>(m_buffer.size()))
                         : ::recv(m_socket, m_buffer.data(), m_buffer.size(), 0);
    };
    m_unread = {m_buffer.data(), persist(receive, POLLIN, m_deadline)};
    return !m_unread.empty();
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
        const auto send = [&]() -> ssize_t {
            return m_session ? SSL_write(m_session.get(), bytes + done,
                                         static_cast<int>(std::min(size - done, m_buffer.size())))
                             : ::send(m_socket, bytes + done, size - done, MSG_NOSIGNAL);
        };
        const std::size_t count =
            persist(send, POLLOUT, Clock::now() + std::chrono::seconds(HttpSettings::secondsOfSilence));
        if (count == 0) {
            hangUp();
            return -1;
        }
        done += count;
    }
    return static_cast<ssize_t>(size);
}

} // namespace milliard::node
