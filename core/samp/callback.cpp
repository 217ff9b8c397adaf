#include "core/samp/callback.h"

#include "core/base/error.h"
#include "core/samp/limits.h"

#include <QUuid>
#include <httplib.h>

namespace milliard::samp {
namespace {

MethodCall callIn(const httplib::ContentReader& read) {
    std::string body;
    const bool isWhole = read([&](const char* bytes, std::size_t size) {
        return body.append(bytes, size).size() <= limits::sampMessageBytes;
    });
    if (body.size() > limits::sampMessageBytes) {
        fail("it is longer than the limit of {} MiB", limits::sampMessageBytes >> 20);
    }
    if (!isWhole) {
        fail("it was cut off");
    }
    return readCall(body);
}

} // namespace

Callback::Callback(std::function<void(const MethodCall&)> onCall, std::function<void(const std::string&)> onUnreadable)
    : m_server(std::make_unique<httplib::Server>()) {
    const std::string path = "/" + QUuid::createUuid().toString(QUuid::Id128).toStdString();
    m_server->new_task_queue = [] { return new httplib::ThreadPool(4); };
    // An idle connection would hold up the end.
    m_server->set_keep_alive_max_count(1);
    // The usual options let another program listen on the same port.
    m_server->set_socket_options([](socket_t) {});
    m_server->set_pre_routing_handler([path](const httplib::Request& request, httplib::Response& response) {
        if (request.path == path && request.method == "POST") {
            return httplib::Server::HandlerResponse::Unhandled;
        }
        response.status = 404;
        return httplib::Server::HandlerResponse::Handled;
    });
    m_server->Post(path, [onCall = std::move(onCall), onUnreadable = std::move(onUnreadable)](
                             const httplib::Request&, httplib::Response& response, const httplib::ContentReader& read) {
        MethodResult result;
        std::optional<MethodCall> call;
        try {
            onCall(call.emplace(callIn(read)));
        } catch (const Error& error) {
            result.fault = inAscii(error.what());
            if (!call) {
                onUnreadable(error.what());
            }
        }
        // XML-RPC wants it for a fault too, where the library has set 400 for a body that was not read to its end.
        response.status = 200;
        response.set_content(xmlOf(result), "text/xml");
    });

    const int port = m_server->bind_to_any_port("127.0.0.1");
    if (port < 0) {
        fail("cannot listen for SAMP messages on 127.0.0.1: {}", std::generic_category().message(errno));
    }
    m_url = fmt::format("http://127.0.0.1:{}{}", port, path);
    m_listening = std::async(std::launch::async, [this] { return m_server->listen_after_bind(); });
    // Until it runs, a stop would be lost.
    while (!m_server->is_running() && m_listening.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    }
}

Callback::~Callback() {
    m_server->stop();
    m_listening.wait();
}

} // namespace milliard::samp
