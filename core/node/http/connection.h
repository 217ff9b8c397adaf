#pragma once

#include "core/node/http/tls.h"

#include <httplib.h>

#include <chrono>

namespace milliard::node {

/// A client's socket, perhaps with TLS. The HTTP library would read lines and bodies of any length for any
/// time, so it gets only what has been allowed here.
class Connection : public httplib::Stream {
public:
    using Clock = std::chrono::steady_clock;

    /// Takes the socket, and allows a head. Without a session it is plain.
    Connection(int socket, Tls::Session session);
    ~Connection() override;

    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Of the next request.
    void allowHead();
    /// To be called whenever a piece of the body has been taken.
    void allowMore();
    /// Closing with unread bytes would reset the connection, and the client would not see why it was refused.
    void linger();

    /// These are for any thread.
    void hangUp() const;
    bool isHungUp() const;

    bool is_readable() const override;
    bool is_writable() const override;
    ssize_t read(char* bytes, std::size_t size) override;
    ssize_t write(const char* bytes, std::size_t size) override;
    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    int socket() const override { return m_socket; }

private:
    bool becomes(short event, Clock::duration within) const;
    bool refill();
    /// Repeats a read or a write until it has moved some bytes. Returns 0 if it has failed, or its time is up.
    template <class Move>
    std::size_t persist(const Move& move, short event, Clock::time_point deadline);

    int m_socket;
    Tls::Session m_session;
    std::size_t m_allowance = 0;
    Clock::time_point m_deadline;
    std::array<char, 16'384> m_buffer{};
    std::string_view m_unread;
};

} // namespace milliard::node
