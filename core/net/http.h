#pragma once

#include "core/scan/progress.h"

#include <chrono>
#include <filesystem>
#include <optional>
#include <vector>

// HTTP that blocks, for any thread but the window's. It all throws Error and Cancelled.
namespace milliard::net {

using Parameters = std::vector<std::pair<std::string, std::string>>;

struct Attachment {
    std::string name;
    std::filesystem::path file;
    std::string mediaType;
};

/// Connections that stay open from one request to the next, for as long as this lives.
class KeptConnections;
std::shared_ptr<KeptConnections> keepConnections();

struct Request {
    enum class Method : std::uint8_t { Get, Post, Delete };

    std::string url;
    /// Plain text. They are added to the address, or are the form of a POST.
    Parameters parameters;
    Method method = Method::Get;
    std::vector<Attachment> attachments;
    /// Posted as text/xml in place of a form.
    std::string xml;
    /// Without this, a form is still sent on to where the service has moved.
    bool followsRedirects = true;
    /// False for what must not happen twice, and for what is not worth a second try.
    bool mayRepeat = true;
    /// For how long the other side may say nothing. Without it, MILLIARD_TIMEOUT or five minutes.
    std::optional<std::chrono::milliseconds> patience;
    /// False for a server that is on this machine under whatever name.
    bool mayUseProxy = true;
    /// Posted as application/octet-stream in place of a form.
    std::string bytes;
    /// Without them, it has a connection of its own.
    std::shared_ptr<KeptConnections> connections;
};

/// Bytes of bodies and addresses, before any compression.
struct Traffic {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;

    Traffic& operator+=(const Traffic& other) {
        sent += other.sent;
        received += other.received;
        return *this;
    }
};

struct Response {
    int status = 0;
    /// Where it came from in the end or, of a redirect that was not followed, where that leads.
    std::string url;
    std::string mediaType;
    /// Empty after a download.
    std::string body;
    Traffic traffic;
    /// The server marked its end only by hanging up, so the body must show for itself that it is whole.
    bool mayBeCut = false;
};

/// The fault lies with the server or the way to it, so that a mirror may do better.
class Unavailable : public Error {
public:
    using Error::Error;
};

/// The server has answered with the status of a fault that another try would not mend.
class Refused : public Error {
public:
    Refused(const std::string& message, int status, std::string body)
        : Error(message), m_status(status), m_body(std::make_shared<std::string>(std::move(body))) {}

    int status() const { return m_status; }
    /// Its first MiB.
    const std::string& body() const { return *m_body; }

private:
    int m_status;
    std::shared_ptr<const std::string> m_body;
};

/// MILLIARD_TIMEOUT, or five minutes.
std::chrono::milliseconds usualPatience();

bool isUrl(std::string_view text);
/// For messages: without parameters, which may be long or secret.
std::string shortUrl(const std::string& url);

/// The reply is whole, or this throws.
Response fetch(const Request& request, const Progress& progress);
Response download(const Request& request, const std::filesystem::path& file, const Progress& progress);

/// Between two requests.
void pause(std::chrono::milliseconds time, const Progress& progress);

} // namespace milliard::net
