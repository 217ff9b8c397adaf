#include "core/net/exchange.h"

#include "core/base/text.h"
#include "core/net/address.h"
#include "core/net/credentials.h"

#include <curl/curl.h>

#include <array>
#include <cstdlib>

namespace milliard::net {
namespace {

using Clock = std::chrono::steady_clock;

template <class T, auto release>
using Owned = std::unique_ptr<T, decltype([](T* thing) { release(thing); })>;

/// libcurl keeps connections in such a handle, which serves one thread at a time.
using Multi = std::shared_ptr<CURLM>;

Multi newMulti() {
    return {curl_multi_init(), curl_multi_cleanup};
}

} // namespace

class KeptConnections {
public:
    /// It comes back when it is let go.
    Multi lend() {
        const std::scoped_lock lock(m_mutex);
        const Multi lent = m_free.empty() ? newMulti() : m_free.back();
        std::erase(m_free, lent);
        return {lent.get(), [this, lent](CURLM* /*same*/) {
                    const std::scoped_lock returning(m_mutex);
                    m_free.push_back(lent);
                }};
    }

private:
    std::mutex m_mutex;
    std::vector<Multi> m_free;
};

std::shared_ptr<KeptConnections> keepConnections() {
    return std::make_shared<KeptConnections>();
}

namespace {

class Transfer {
public:
    Transfer(const Request& request, const std::function<void(std::string_view)>& consume)
        : m_consume(consume), m_patience(request.patience ? *request.patience : usualPatience()),
          m_multi(request.connections ? request.connections->lend() : newMulti()) {
        const bool isPost = request.method == Request::Method::Post;
        const std::string url = checkedUrl(request.url, isPost ? Parameters() : request.parameters);
        m_result.response.url = url;
        m_result.response.traffic.sent = url.size();
        set(CURLOPT_URL, url.c_str());
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_USERAGENT, "Milliard");
        set(CURLOPT_ACCEPT_ENCODING, "");
        set(CURLOPT_CONNECTTIMEOUT, 20L);
        set(CURLOPT_TCP_KEEPALIVE, 1L);
        set(CURLOPT_ERRORBUFFER, m_message.data());
        set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
        set(CURLOPT_WRITEDATA, this);
        if (const char* authorities = std::getenv("MILLIARD_CA_FILE"); authorities != nullptr && *authorities != 0) {
            set(CURLOPT_CAINFO, authorities);
        }
        if (isLoopback(url) || !request.mayUseProxy) {
            set(CURLOPT_PROXY, "");
        }
        if (const std::string authorisation = authorisationFor(url); !authorisation.empty()) {
            addHeader("Authorization: " + authorisation);
            m_result.wasSignedIn = true;
        }
        if (isPost) {
            setBody(request);
        } else if (request.method == Request::Method::Delete) {
            set(CURLOPT_CUSTOMREQUEST, "DELETE");
        }
        set(CURLOPT_HTTPHEADER, m_headers.get());
        curl_multi_add_handle(m_multi.get(), m_easy.get());
    }

    ~Transfer() { curl_multi_remove_handle(m_multi.get(), m_easy.get()); }
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    Exchange run(const Progress& progress) {
        const std::stop_callback onStop(progress.stopToken(), [this] { curl_multi_wakeup(m_multi.get()); });
        curl_off_t moved = 0;
        Clock::time_point lastMove = Clock::now();
        for (int running = 1; curl_multi_perform(m_multi.get(), &running) == CURLM_OK && running > 0;) {
            const auto received = info<curl_off_t>(CURLINFO_SIZE_DOWNLOAD_T);
            const auto expected = info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
            progress.report(expected > 0 ? static_cast<double>(received) / static_cast<double>(expected) : 0);
            if (const curl_off_t now = received + info<curl_off_t>(CURLINFO_SIZE_UPLOAD_T); now != moved) {
                moved = now;
                lastMove = Clock::now();
            } else if (Clock::now() - lastMove > m_patience) {
                m_result.fault = fmt::format("it has said nothing for {:g} s", m_patience.count() / 1e3);
                return m_result;
            }
            curl_multi_poll(m_multi.get(), nullptr, 0, 50, nullptr);
        }
        if (m_thrown) {
            std::rethrow_exception(m_thrown);
        }
        int queued = 0;
        const CURLMsg* ending = curl_multi_info_read(m_multi.get(), &queued);
        conclude(ending != nullptr ? ending->data.result : CURLE_FAILED_INIT);
        return m_result;
    }

private:
    template <class T>
    void set(CURLoption option, T value) {
        curl_easy_setopt(m_easy.get(), option, value);
    }

    template <class T>
    T info(CURLINFO what) const {
        T value{};
        curl_easy_getinfo(m_easy.get(), what, &value);
        return value;
    }

    std::string header(const char* name) const {
        curl_header* found = nullptr;
        return curl_easy_header(m_easy.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
    }

    void addHeader(const std::string& line) { m_headers.reset(curl_slist_append(m_headers.release(), line.c_str())); }

    void setBody(const Request& request) {
        if (!request.bytes.empty()) {
            set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.bytes.size()));
            set(CURLOPT_POSTFIELDS, request.bytes.data());
            addHeader("Content-Type: application/octet-stream");
            return;
        }
        if (request.attachments.empty()) {
            m_body = request.xml.empty() ? formText(request.parameters) : request.xml;
            set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(m_body.size()));
            set(CURLOPT_POSTFIELDS, m_body.data());
            if (!request.xml.empty()) {
                addHeader("Content-Type: text/xml");
                // Simple servers never tell a long body to go on, which costs a second.
                addHeader("Expect:");
            }
            return;
        }
        m_form.reset(curl_mime_init(m_easy.get()));
        for (const auto& [name, value] : request.parameters) {
            curl_mimepart* part = curl_mime_addpart(m_form.get());
            curl_mime_name(part, name.c_str());
            curl_mime_data(part, value.data(), value.size());
        }
        for (const Attachment& attachment : request.attachments) {
            curl_mimepart* part = curl_mime_addpart(m_form.get());
            curl_mime_name(part, attachment.name.c_str());
            curl_mime_filedata(part, attachment.file.c_str());
            curl_mime_filename(part, attachment.name.c_str());
            curl_mime_type(part, attachment.mediaType.c_str());
        }
        set(CURLOPT_MIMEPOST, m_form.get());
    }

    static std::size_t receive(const char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
        constexpr std::size_t longestComplaint = std::size_t{1} << 20;
        auto& transfer = *static_cast<Transfer*>(self);
        Response& response = transfer.m_result.response;
        response.traffic.received += count;
        try {
            if (transfer.info<long>(CURLINFO_RESPONSE_CODE) < 300) {
                transfer.m_consume({bytes, count});
                return count;
            }
            response.body.append(bytes, count);
            return response.body.size() < longestComplaint ? count : 0;
        } catch (...) {
            transfer.m_thrown = std::current_exception();
            return 0;
        }
    }

    void conclude(CURLcode code) {
        Response& response = m_result.response;
        response.status = static_cast<int>(info<long>(CURLINFO_RESPONSE_CODE));
        response.traffic.sent += info<curl_off_t>(CURLINFO_SIZE_UPLOAD_T);
        const std::string type = header("Content-Type");
        response.mediaType = lowered(trimmed(std::string_view(type).substr(0, type.find(';'))));
        response.mayBeCut = info<long>(CURLINFO_HTTP_VERSION) < CURL_HTTP_VERSION_2_0 &&
                            header("Content-Length").empty() && header("Transfer-Encoding").empty();
        m_result.location = header("Location");
        m_result.retryAfter = std::chrono::seconds(info<curl_off_t>(CURLINFO_RETRY_AFTER));
        // A refusal says more than the broken connection that follows it.
        if (code == CURLE_OK || response.status >= 300) {
            return;
        }
        m_result.isWorthRepeating = true;
        if (code == CURLE_COULDNT_CONNECT) {
            m_result.fault = lowered(std::generic_category().message(static_cast<int>(info<long>(CURLINFO_OS_ERRNO))));
        } else if (code == CURLE_PARTIAL_FILE || code == CURLE_RECV_ERROR || code == CURLE_HTTP2_STREAM) {
            m_result.fault = fmt::format("its reply was cut off after {} bytes",
                                         withCommas(static_cast<std::int64_t>(response.traffic.received)));
        } else if (code == CURLE_GOT_NOTHING || code == CURLE_SEND_ERROR) {
            m_result.fault = "it hung up without a reply";
        } else {
            m_result.fault = m_message[0] != 0 ? m_message.data() : curl_easy_strerror(code);
            m_result.fault += code == CURLE_PEER_FAILED_VERIFICATION
                                  ? " (MILLIARD_CA_FILE can name a file of certificates to trust)"
                                  : "";
            m_result.isWorthRepeating = false;
        }
    }

    const std::function<void(std::string_view)>& m_consume;
    std::chrono::milliseconds m_patience;
    std::string m_body;
    std::array<char, CURL_ERROR_SIZE> m_message{};
    Owned<curl_slist, curl_slist_free_all> m_headers;
    Multi m_multi;
    Owned<curl_mime, curl_mime_free> m_form;
    Owned<CURL, curl_easy_cleanup> m_easy{curl_easy_init()};
    std::exception_ptr m_thrown;
    Exchange m_result;
};

} // namespace

std::chrono::milliseconds usualPatience() {
    const char* chosen = std::getenv("MILLIARD_TIMEOUT");
    const std::optional<double> seconds = chosen != nullptr && *chosen != 0 ? numberIn<double>(chosen) : 300;
    if (!seconds || !(*seconds > 0 && *seconds < 1e6)) {
        fail("MILLIARD_TIMEOUT must be a number of seconds, such as 600");
    }
    return std::chrono::milliseconds(static_cast<std::int64_t>(*seconds * 1000));
}

Exchange exchangeOnce(const Request& request, const std::function<void(std::string_view)>& consume,
                      const Progress& progress) {
    [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    progress.throwIfCancelled();
    return Transfer(request, consume).run(progress);
}

} // namespace milliard::net
