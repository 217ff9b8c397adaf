#pragma once

#include <httplib.h>

#include <chrono>

namespace milliard::node {

/// A client's socket, which carries one request. The HTTP library would read lines and bodies of any length for any
/// time, so it gets only what has been allowed here.
class Connection : public httplib::Stream {
public:
    using Clock = std::chrono::steady_clock;

    /// Takes the socket, and allows a head.
    explicit Connection(int socket);
    ~Connection() override;

    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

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

    int m_socket;
    std::size_t m_allowance;
    Clock::time_point m_deadline;
    std::array<char, 16'384> m_buffer{};
    std::string_view m_unread;
};

} // namespace milliard::node
