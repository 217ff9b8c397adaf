#include "core/node/http/server.h"

#include "core/base/text.h"
#include "core/node/http/body.h"
#include "core/node/http/gate.h"

#include <netinet/tcp.h>
#include <sys/socket.h>

#include <list>
#include <thread>

namespace milliard::node {
namespace {

using namespace std::chrono_literals;

void enableOption(int socket, int level, int option) {
    const int on = 1;
    ::setsockopt(socket, level, option, &on, sizeof on);
}

void sendResponse(const Response& response, httplib::Response& to) {
    to.status = response.status;
    to.set_header("Server", "Milliard");
    to.set_header("Accept-Ranges", "none");
    to.set_header("X-Content-Type-Options", "nosniff");
    if (response.status == 401) {
        to.set_header("WWW-Authenticate", R"(Basic realm="Milliard")");
    }
    if (!response.location.empty()) {
        to.set_header("Location", response.location);
    }
    if (response.stream) {
        to.set_chunked_content_provider(
            response.type, [stream = response.stream](std::size_t, httplib::DataSink& sink) {
                stream([&sink](std::string_view bytes) { return sink.write(bytes.data(), bytes.size()); });
                sink.done();
                return true;
            });
        return;
    }
    if (!response.file) {
        to.set_content(response.text, response.type);
        return;
    }
    to.set_content_provider(response.file->bytes().size(), response.type,
                            [file = response.file](std::size_t offset, std::size_t, httplib::DataSink& sink) {
                                const std::string_view piece = file->bytes().substr(offset, std::size_t{1} << 20);
                                const bool isSent = sink.write(piece.data(), piece.size());
                                file->release(piece);
                                return isSent;
                            });
}

} // namespace

/// The library parses and writes. Its own loop is not used, since idle clients could hold all of its threads.
class HttpServer::Front : private httplib::Server {
public:
    Front(const HttpSettings& settings, Log log)
        : m_gate(settings), m_tls(settings), m_uploadBytes(settings.uploadBytes), m_log(std::move(log)) {
        set_keep_alive_timeout(HttpSettings::secondsForHead);
        set_keep_alive_max_count(INT_MAX);
        // The library's own choice would let a second server share the port.
        set_socket_options([](int socket) { enableOption(socket, SOL_SOCKET, SO_REUSEADDR); });
        const int port = settings.port == 0                              ? bind_to_any_port(settings.address)
                         : bind_to_port(settings.address, settings.port) ? settings.port
                                                                         : -1;
        if (port < 0 || ::listen(svr_sock_, SOMAXCONN) != 0) {
            const std::string cause = std::generic_category().message(errno);
            fail("cannot listen on port {} of {}: {}", settings.port, settings.address, cause);
        }
        const bool isVersion6 = settings.address.find(':') != std::string::npos;
        url = fmt::format("{}://{}:{}", settings.scheme(), isVersion6 ? "[" + settings.address + "]" : settings.address,
                          port);

        // Only a handler of a POST can get at its body, which the library would otherwise read whole.
        set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& to) {
            if (request.method == "POST") {
                return HandlerResponse::Unhandled;
            }
            sendResponse(answer(request, nullptr), to);
            return HandlerResponse::Handled;
        });
        Post(R"([\s\S]*)", [this](const httplib::Request& request, httplib::Response& to,
                                  const httplib::ContentReader& body) { sendResponse(answer(request, &body), to); });
    }

    ~Front() override { ::close(svr_sock_); }

    void serve(std::vector<Route> routes, const std::stop_token& stop) {
        m_routes = std::move(routes);
        const std::stop_callback onStop(stop, [this] { ::shutdown(svr_sock_, SHUT_RDWR); });
        std::list<Visit> visits;
        while (!stop.stop_requested()) {
            const int socket =
                hasRoom(visits) ? ::accept4(svr_sock_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC) : -1;
            if (socket < 0) {
                std::this_thread::sleep_for(5ms);
                continue;
            }
            enableOption(socket, IPPROTO_TCP, TCP_NODELAY);
            Tls::Session session;
            if (!m_tls.accept(socket, session)) {
                ::close(socket);
                continue;
            }
            try {
                Visit& visit = visits.emplace_back(socket, std::move(session));
                visit.thread = std::jthread([this, &visit] { attend(visit); });
            } catch (const std::system_error& error) {
                visits.pop_back();
                m_log(fmt::format("a connection was dropped: {}", error.what()));
            }
        }
        for (const Visit& visit : visits) {
            visit.connection.hangUp();
        }
    }

    std::string url;

private:
    /// A connection and its thread.
    struct Visit {
        Visit(int socket, Tls::Session session) : connection(socket, std::move(session)) {}

        Connection connection;
        Connection::Clock::time_point start = Connection::Clock::now();
        /// It has been let in, and has not had its whole reply yet.
        std::atomic<bool> isServed = false;
        /// Its request has been read to the end, and its route takes another on the same connection.
        bool mayGoOn = false;
        std::atomic<bool> hasEnded = false;
        std::jthread thread;
    };

    /// The library tells a handler nothing of its connection.
    static inline thread_local Visit* currentVisit = nullptr;

    /// When all places are taken, the oldest client that only idles gives way.
    static bool hasRoom(std::list<Visit>& visits) {
        visits.remove_if([](const Visit& visit) { return visit.hasEnded.load(); });
        if (visits.size() < HttpSettings::connections) {
            return true;
        }
        for (const Visit& visit : visits) {
            if (!visit.isServed && Connection::Clock::now() - visit.start > 1s) {
                visit.connection.hangUp();
                break;
            }
        }
        return false;
    }

    void attend(Visit& visit) {
        currentVisit = &visit;
        try {
            bool isClosed = false;
            const auto amend = [this](httplib::Request& request) {
                // The library checks no range against its content, and compresses at Brotli's slowest.
                request.ranges.clear();
                request.headers.erase("Accept-Encoding");
                if (const Route* route = routeFor(request); route == nullptr || route->mostBytes == 0) {
                    request.headers.erase("Connection");
                    request.set_header("Connection", "close");
                }
            };
            while (process_request(visit.connection, false, isClosed, amend) && !isClosed &&
                   std::exchange(visit.mayGoOn, false)) {
                visit.isServed = false;
                visit.connection.allowHead();
            }
        } catch (const std::exception& error) {
            m_log(fmt::format("a connection was dropped: {}", error.what()));
        }
        visit.isServed = false;
        visit.connection.linger();
        visit.connection.hangUp();
        visit.hasEnded = true;
    }

    const Route* routeFor(const httplib::Request& asked) const {
        const auto route = std::ranges::find_if(
            m_routes, [&](const Route& known) { return (asked.path + "/").starts_with(known.path + "/"); });
        return route == m_routes.end() ? nullptr : &*route;
    }

    Response answer(const httplib::Request& asked, const httplib::ContentReader* body) const {
        const Route* route = routeFor(asked);
        const auto explained = [&](const Refusal& refusal) {
            return route != nullptr && route->explain && currentVisit->isServed
                       ? route->explain(refusal)
                       : Response{.text = refusal.what() + std::string("\n"), .status = refusal.status()};
        };
        try {
            Connection& connection = currentVisit->connection;
            Request request{.method = asked.method == "HEAD" ? "GET" : asked.method,
                            .root = m_gate.admit(asked),
                            .isAbandoned = [&connection] { return connection.isHungUp(); }};
            currentVisit->isServed = true;
            if (route == nullptr) {
                refuse(404, "there is nothing at {}", shortened(asked.path));
            }
            request.path = asked.path.substr(std::min(route->path.size() + 1, asked.path.size()));
            request.path.erase(request.path.find_last_not_of('/') + 1);

            std::string_view query = asked.target;
            takeUntil(query, '?');
            request.form.addEncoded(query);
            if (body != nullptr && route->mostBytes > 0) {
                request.bytes = readBytes(asked, *body, connection, route->mostBytes);
                currentVisit->mayGoOn = true;
            } else if (body != nullptr) {
                readBody(asked, *body, connection, m_uploadBytes, request.form);
            }
            request.form.checkSize(m_uploadBytes);
            return route->answer(request);
        } catch (const Refusal& refusal) {
            return explained(refusal);
        } catch (const std::exception& error) {
            m_log(error.what());
            return explained(Refusal::ofOwnFailure());
        }
    }

    Gate m_gate;
    Tls m_tls;
    std::uint64_t m_uploadBytes;
    Log m_log;
    std::vector<Route> m_routes;
};

HttpServer::HttpServer(const HttpSettings& settings, Log log)
    : m_front(std::make_unique<Front>(settings, std::move(log))) {}

HttpServer::~HttpServer() = default;

const std::string& HttpServer::url() const {
    return m_front->url;
}

void HttpServer::serve(std::vector<Route> routes, const std::stop_token& stop) {
    m_front->serve(std::move(routes), stop);
}

} // namespace milliard::node
