#include "core/samp/lock_file.h"

#include "core/base/text.h"
#include "core/net/http.h"
#include "core/samp/file_url.h"

#include <QDir>

namespace milliard::samp {
namespace {

/// Empty if SAMP_HUB names another profile than the standard one.
std::string lockUrl() {
    constexpr std::string_view prefix = "std-lockurl:";
    const std::string chosen = qgetenv("SAMP_HUB").toStdString();
    if (chosen.empty()) {
        return urlOfFile(QDir::home().filePath(".samp").toStdString());
    }
    return chosen.starts_with(prefix) ? chosen.substr(prefix.size()) : "";
}

std::string lockText(const std::string& url, const Progress& progress) {
    if (net::isUrl(url)) {
        return net::fetch({.url = url}, progress).body;
    }
    const std::optional<std::filesystem::path> path = fileOfUrl(url);
    if (!path) {
        fail("SAMP_HUB must be 'std-lockurl:' and the URL of a lock file, as in std-lockurl:file:///home/me/.samp");
    }
    constexpr qint64 longest = 1 << 16;
    QFile file(*path);
    if (std::error_code ignored; !std::filesystem::is_regular_file(*path, ignored)) {
        fail("no SAMP hub is running, and Milliard has none of its own; start TOPCAT, Aladin or samp_hub first (there "
             "is no lock file {})",
             path->string());
    }
    if (!file.open(QFile::ReadOnly)) {
        fail("cannot read the SAMP hub's lock file {}: {}", path->string(), file.errorString().toStdString());
    }
    return file.read(longest).toStdString();
}

} // namespace

HubAddress findHub(const Progress& progress) {
    const std::string url = lockUrl();
    std::string text = lockText(url, progress);
    std::ranges::replace(text, '\r', '\n');
    HubAddress hub;
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view value = takeUntil(rest, '\n');
        const std::string_view name = trimmed(takeUntil(value, '='));
        if (name == "samp.hub.xmlrpc.url" || name == "samp.secret") {
            (name == "samp.secret" ? hub.secret : hub.url) = trimmed(value);
        }
    }
    if (!net::isUrl(hub.url) || hub.secret.empty()) {
        fail("the lock file {} does not hold a SAMP hub's address and secret", url);
    }
    return hub;
}

} // namespace milliard::samp
