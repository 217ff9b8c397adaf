#include "core/served/line.h"

#include "core/base/text.h"
#include "core/net/address.h"
#include "core/net/exchange.h"
#include "core/served/bytes.h"
#include "core/served/limits.h"

#include <QUrl>

namespace milliard::served {
namespace {

constexpr int usualPort = 8642;

} // namespace

Line::Line(const Source& source) : m_source(source.name()) {
    QUrl url(QString::fromStdString(source.file.native()));
    if (!url.userInfo().isEmpty()) {
        fail("an address must not hold a name or a token; put the token in the file of credentials");
    }
    if (!url.isValid() || url.host().isEmpty() || url.hasQuery() || source.table || !source.options.text().empty()) {
        fail("'{}' is no address of a served table; one reads milliard://HOST:PORT/TABLE", shortened(source.text()));
    }
    m_table = url.fileName().toStdString();
    url.setScheme(url.scheme() == "milliard" ? "http" : "https");
    url.setPort(url.port(usualPort));
    m_root = url.toEncoded(QUrl::RemoveFilename).toStdString();
    m_root.erase(m_root.find_last_not_of('/') + 1);
}

void Line::call(std::string_view verb, std::string message, const FrameReader::Taker& take,
                const std::stop_token& stop) const {
    if (message.size() > requestBytes) {
        fail("the query is longer than a server's limit of {} MiB", requestBytes >> 20U);
    }
    net::Request request{.url = fmt::format("{}/engine/{}/{}", m_root, protocolVersion, verb),
                         .method = net::Request::Method::Post,
                         .patience = std::min<std::chrono::milliseconds>(longestSilence, net::usualPatience())};
    request.bytes = std::move(message);
    request.connections = m_connections;
    FrameReader frames(take);
    const net::Exchange done = net::exchangeOnce(request, std::bind_front(&FrameReader::add, &frames), Progress(stop));

    const int status = done.response.status;
    if (!done.fault.empty() || (status >= 502 && status <= 504)) {
        throw net::Unavailable(fmt::format("{} is not available: {}", m_source,
                                           done.fault.empty() ? fmt::format("status {}", status) : done.fault));
    }
    if (status == 401) {
        fail("{} {}; put the line \"{} bearer TOKEN\" in the file of credentials", m_source,
             done.wasSignedIn ? "refuses your token" : "needs a token", net::originOf(m_root));
    }
    if (std::string_view body = done.response.body; status != 200) {
        fail("{}: {}", m_source,
             status >= 400 && done.response.mediaType == "text/plain"
                 ? std::string(takeUntil(body, '\n').substr(0, 1000))
                 : fmt::format("it answers with status {}, as no Milliard server does", status));
    }
}

std::string Line::callForOne(std::string_view verb, std::string message, const std::stop_token& stop) const {
    std::string reply;
    const auto take = [&reply](std::string_view one) {
        if (!reply.empty()) {
            failAsMalformed("it is one too many");
        }
        reply = one;
    };
    call(verb, std::move(message), take, stop);
    return reply;
}

} // namespace milliard::served
