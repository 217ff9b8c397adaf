#include "core/samp/file_url.h"

#include "core/base/text.h"

#include <QSysInfo>
#include <QUrl>

namespace milliard::samp {

std::string urlOfFile(const std::filesystem::path& file) {
    return "file://" +
           QByteArray::fromStdString(std::filesystem::absolute(file).string()).toPercentEncoding("/").toStdString();
}

std::optional<std::filesystem::path> fileOfUrl(std::string_view url) {
    constexpr std::string_view scheme = "file:";
    if (equalIgnoringCase(url.substr(0, scheme.size()), scheme)) {
        url.remove_prefix(scheme.size());
    }
    if (url.starts_with("//")) {
        const std::string host = lowered(url.substr(2, url.find('/', 2) - 2));
        if (!host.empty() && host != "localhost" && host != "127.0.0.1" &&
            host != lowered(QSysInfo::machineHostName().toStdString())) {
            return std::nullopt;
        }
        url.remove_prefix(2 + host.size());
    }
    if (!url.starts_with('/')) {
        return std::nullopt;
    }
    // Many a script pastes a path after "file://" as it is.
    const std::filesystem::path unescaped =
        QByteArray::fromPercentEncoding(QByteArrayView(url).toByteArray()).toStdString();
    std::error_code ignored;
    return !std::filesystem::exists(unescaped, ignored) && std::filesystem::exists(url, ignored) ? url : unescaped;
}

} // namespace milliard::samp
