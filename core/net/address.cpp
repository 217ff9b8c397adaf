#include "core/net/address.h"

#include "core/base/text.h"

#include <QUrl>

namespace milliard::net {
namespace {

QUrl parsedUrl(const std::string& url) {
    return {QString::fromStdString(url).trimmed()};
}

} // namespace

bool isUrl(std::string_view text) {
    const std::string start = lowered(trimmed(text).substr(0, 8));
    return start.starts_with("http://") || start.starts_with("https://");
}

std::string shortUrl(const std::string& url) {
    return parsedUrl(url).toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment).toStdString();
}

std::string encoded(const std::string& text) {
    return QByteArray::fromStdString(text).toPercentEncoding().toStdString();
}

std::string formText(const Parameters& parameters) {
    std::string form;
    for (const auto& [name, value] : parameters) {
        form += (form.empty() ? "" : "&") + encoded(name) + "=" + encoded(value);
    }
    return form;
}

std::string checkedUrl(const std::string& url, const Parameters& parameters) {
    const QUrl parsed = parsedUrl(url);
    if (!parsed.userInfo().isEmpty()) {
        fail("an address must not hold a name or a password; sign in to {}, or put them in the file of credentials",
             originOf(url));
    }
    if (!isUrl(url) || !parsed.isValid() || parsed.host().isEmpty()) {
        fail("'{}' is no address; one reads like https://HOST/PATH", shortened(url));
    }
    std::string text = parsed.toEncoded(QUrl::RemoveFragment).toStdString();
    if (!parameters.empty() && !text.ends_with('?') && !text.ends_with('&')) {
        text += parsed.hasQuery() ? '&' : '?';
    }
    return text + formText(parameters);
}

std::string resolvedUrl(const std::string& base, const std::string& reference) {
    return parsedUrl(base).resolved(parsedUrl(reference)).toEncoded().toStdString();
}

std::string originOf(const std::string& url) {
    QUrl parsed = parsedUrl(url);
    if (parsed.port() == (parsed.scheme() == "https" ? 443 : 80)) {
        parsed.setPort(-1);
    }
    return parsed.toEncoded(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment)
        .toStdString();
}

std::string pathOf(const std::string& url) {
    return parsedUrl(url).path().toStdString();
}

bool isLoopback(const std::string& url) {
    const QString host = parsedUrl(url).host();
    return host == "localhost" || host == "127.0.0.1" || host == "::1";
}

} // namespace milliard::net
