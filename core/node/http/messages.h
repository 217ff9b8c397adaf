#pragma once

#include "core/base/error.h"
#include "core/table/mapped_file.h"

#include <functional>
#include <map>
#include <vector>

namespace milliard::node {

/// Trouble with a request, in words that are meant for its client.
class Refusal : public Error {
public:
    Refusal(int status, const std::string& message) : Error(message), m_status(status) {}

    /// The cause is for the operator only.
    static Refusal ofOwnFailure() { return {500, "the server has failed, and has told its operator why"}; }

    int status() const { return m_status; }

private:
    int m_status;
};

template <class... Args>
[[noreturn]] void refuse(int status, fmt::format_string<Args...> format, Args&&... args) {
    throw Refusal(status, fmt::format(format, std::forward<Args>(args)...));
}

/// These throw Refusal.
void checkParameterSize(std::uint64_t bytes);
void checkUploadSize(std::uint64_t bytes, std::uint64_t limit);

/// What a client has sent in a URL and a body. Names of parameters are in capitals, since their case does not count.
struct Form {
    std::multimap<std::string, std::string> parameters;
    std::map<std::string, MappedFilePtr> files;

    /// Refuses a parameter that has several different values.
    std::optional<std::string> find(const std::string& name) const;
    std::vector<std::string> all(const std::string& name) const;
    /// Takes the parameters of a query string.
    void addEncoded(std::string_view text);
    /// Refuses a form that is beyond the limits.
    void checkSize(std::uint64_t uploadBytes) const;
};

struct Request {
    /// GET, which stands for HEAD too, POST or DELETE.
    std::string method;
    /// The server's URL as this client knows it, without a closing slash.
    std::string root;
    /// Decoded, and without its route and the slashes around it.
    std::string path;
    Form form;
    /// Only for a route that takes bytes.
    std::string bytes;
    /// Whether the client has hung up, or the server is stopping.
    std::function<bool()> isAbandoned;

    /// Refuses the other methods.
    void allow(std::initializer_list<std::string_view> methods) const;
};

struct Response {
    std::string text;
    std::string type = "text/plain; charset=utf-8";
    int status = 200;
    /// Sent instead of the text.
    MappedFilePtr file;
    std::string location;

    /// False once the client is gone.
    using Sender = std::function<bool(std::string_view bytes)>;
    /// Sends the body as it comes about, instead of the text.
    std::function<void(const Sender&)> stream;

    static Response seeOther(std::string url) { return {.status = 303, .location = std::move(url)}; }
};

} // namespace milliard::node
