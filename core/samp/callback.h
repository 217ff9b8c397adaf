#pragma once

#include "core/samp/xml_rpc.h"

#include <future>

namespace httplib {
class Server;
}

namespace milliard::samp {

/// Where the hub calls us: on loopback, at a path that only it is told.
class Callback {
public:
    /// Both are called on the callback's own threads. An Error that `onCall` throws goes back as a fault, and
    /// `onUnreadable` learns why a request was no call at all. Throws Error.
    Callback(std::function<void(const MethodCall&)> onCall, std::function<void(const std::string&)> onUnreadable);
    ~Callback();

    const std::string& url() const { return m_url; }

private:
    std::unique_ptr<httplib::Server> m_server;
    std::string m_url;
    std::future<bool> m_listening;
};

} // namespace milliard::samp
