#include "core/node/http/gate.h"

#include "core/base/text.h"
#include "core/node/http/messages.h"

#include <QCryptographicHash>
#include <QHostAddress>
#include <QUrl>

#include <httplib.h>

namespace milliard::node {
namespace {

QUrl strictUrl(const std::string& text) {
    return {QString::fromStdString(text), QUrl::StrictMode};
}

/// As Bearer, or as the password of Basic with any name.
QByteArray offeredToken(std::string_view authorization) {
    const std::string scheme = lowered(takeUntil(authorization, ' '));
    const QByteArray value = QByteArrayView(trimmed(authorization)).toByteArray();
    if (scheme == "basic") {
        const QByteArray both = QByteArray::fromBase64(value);
        return both.sliced(both.indexOf(':') + 1);
    }
    return scheme == "bearer" ? value : QByteArray();
}

/// Its time tells neither the token's length nor how much of it was guessed.
bool isSameSecret(const QByteArray& offered, const std::string& token) {
    const QByteArray first = QCryptographicHash::hash(offered, QCryptographicHash::Sha256);
    const QByteArray second = QCryptographicHash::hash(QByteArrayView(token), QCryptographicHash::Sha256);
    int difference = 0;
    for (qsizetype index = 0; index < first.size(); ++index) {
        difference |= first[index] ^ second[index];
    }
    return difference == 0;
}

} // namespace

Gate::Gate(HttpSettings settings) : m_settings(std::move(settings)) {
    const QHostAddress address(QString::fromStdString(m_settings.address));
    if (address.isNull()) {
        fail("'{}' is no address to bind to; write one such as 127.0.0.1, ::1 or 0.0.0.0",
             shortened(m_settings.address));
    }
    if (!address.isLoopback() && m_settings.token.empty()) {
        fail("other machines can reach {}, so the server needs a token; give --token-file", m_settings.address);
    }
    // The HTTP library decodes percent signs in headers.
    if (std::ranges::any_of(m_settings.token,
                            [](char letter) { return letter <= ' ' || letter > '~' || letter == '%'; })) {
        fail("a token is one word of ASCII letters, digits and marks, without a percent sign");
    }
    m_settings.publicUrl.erase(m_settings.publicUrl.find_last_not_of('/') + 1);
    if (const QUrl url = strictUrl(m_settings.publicUrl);
        !m_settings.publicUrl.empty() && ((url.scheme() != "http" && url.scheme() != "https") || url.host().isEmpty() ||
                                          !url.userInfo().isEmpty() || url.hasQuery() || url.hasFragment())) {
        fail("write the public URL as in https://example.org/node");
    }
}

bool Gate::isOwnUrl(const std::string& url) const {
    const QString host = strictUrl(url).host();
    return host == "localhost" || QHostAddress(host).isLoopback() ||
           (!host.isEmpty() && host == strictUrl(m_settings.publicUrl).host());
}

std::string Gate::admit(const httplib::Request& request) const {
    if (!m_settings.token.empty() &&
        !isSameSecret(offeredToken(request.get_header_value("Authorization")), m_settings.token)) {
        refuse(401, "this server needs its token, as Bearer or as the password of Basic");
    }
    const std::string host = request.get_header_value("Host");
    const std::string root = m_settings.scheme() + "://" + host;
    if (host.find_first_of("/?#@") != std::string::npos || strictUrl(root).host().isEmpty()) {
        refuse(400, "the Host header names no host");
    }
    // A web page can make a browser ask a port on loopback, under that page's own name or with its origin.
    if (m_settings.token.empty() &&
        (!isOwnUrl(root) || (request.has_header("Origin") && !isOwnUrl(request.get_header_value("Origin"))))) {
        refuse(403, "without a token, this server answers only to localhost, and not to pages of other sites");
    }
    return m_settings.publicUrl.empty() ? root : m_settings.publicUrl;
}

} // namespace milliard::node
