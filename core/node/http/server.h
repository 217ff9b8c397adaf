#pragma once

#include "core/node/http/messages.h"
#include "core/node/settings.h"

#include <stop_token>

namespace milliard::node {

/// The HTTP front: an address, a token and limits. It knows nothing of what is served.
class HttpServer {
public:
    struct Route {
        /// Such as "/tap", which takes "/tap/sync" too.
        std::string path;
        /// Called on many threads at once. Throws Refusal; what else it throws is told to the operator only.
        std::function<Response(const Request&)> answer;
        /// Puts a refusal into the protocol's own form. Without it, that is plain text.
        std::function<Response(const Refusal&)> explain;
        /// If not 0, a body is no form but up to so many bytes, and the connection stays open for another request.
        std::size_t mostBytes = 0;
    };

    /// For the operator, from any thread.
    using Log = std::function<void(const std::string&)>;

    /// Binds, so that a wrong address is known before any table is read. Throws Error.
    HttpServer(const HttpSettings& settings, Log log);
    ~HttpServer();

    /// Without a closing slash.
    const std::string& url() const;

    /// Blocks until the stop, and until every request has ended. The first route that fits takes a request.
    void serve(std::vector<Route> routes, const std::stop_token& stop);

private:
    class Front;
    std::unique_ptr<Front> m_front;
};

} // namespace milliard::node
