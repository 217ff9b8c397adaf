#include "core/net/credentials.h"

#include "core/base/text.h"
#include "core/net/address.h"

#include <QFile>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTextStream>

#include <algorithm>
#include <map>
#include <mutex>

namespace milliard::net {
namespace {

struct Keyring {
    std::mutex mutex;
    std::map<std::string, std::string> headers;
};

Keyring& keyring() {
    static Keyring ring;
    return ring;
}

std::string headerFor(const Credentials& credentials) {
    if (credentials.user.find(':') != std::string::npos) {
        fail("a user's name cannot hold a colon");
    }
    if (!credentials.user.empty()) {
        return "Basic " +
               QByteArray::fromStdString(credentials.user + ":" + credentials.secret).toBase64().toStdString();
    }
    const std::string token(trimmed(credentials.secret));
    if (std::ranges::any_of(token, [](char letter) { return letter <= ' ' || letter > '~'; })) {
        fail("a token is one word of ASCII letters, digits and marks");
    }
    return "Bearer " + token;
}

std::string headerInFile(const std::string& origin) {
    const QString chosen = qEnvironmentVariable("MILLIARD_CREDENTIALS");
    QFile file(chosen.isEmpty()
                   ? QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/milliard/credentials"
                   : chosen);
    const std::string name = file.fileName().toStdString();
    if (chosen.isEmpty() && !file.exists()) {
        return {};
    }
    if (!file.open(QIODevice::ReadOnly)) {
        fail("cannot read the credentials in {}: {}", name, file.errorString().toStdString());
    }
    static const QRegularExpression lineEnd("\r\n?|\n");
    static const QRegularExpression entry(R"(^(https?://\S+)\s+(?:bearer|basic\s+(\S+))\s+(.+)$)",
                                          QRegularExpression::CaseInsensitiveOption |
                                              QRegularExpression::UseUnicodePropertiesOption);
    int number = 0;
    for (const QString& whole : QTextStream(&file).readAll().split(lineEnd)) {
        const QString line = whole.trimmed();
        const QRegularExpressionMatch parts = entry.match(line);
        ++number;
        if (!parts.hasMatch() && !line.isEmpty() && !line.startsWith('#')) {
            fail("line {} of {} should read ADDRESS bearer TOKEN, or ADDRESS basic USER PASSWORD", number, name);
        }
        if (parts.hasMatch() && originOf(parts.captured(1).toStdString()) == origin) {
            return headerFor({parts.captured(2).toStdString(), parts.captured(3).toStdString()});
        }
    }
    return {};
}

} // namespace

void signIn(const std::string& url, const Credentials& credentials) {
    const std::string origin = originOf(checkedUrl(url));
    const std::scoped_lock lock(keyring().mutex);
    if (credentials.secret.empty()) {
        keyring().headers.erase(origin);
    } else {
        keyring().headers.insert_or_assign(origin, headerFor(credentials));
    }
}

std::string authorisationFor(const std::string& url) {
    const std::string origin = originOf(url);
    const std::scoped_lock lock(keyring().mutex);
    const auto known = keyring().headers.find(origin);
    return known != keyring().headers.end() ? known->second : headerInFile(origin);
}

} // namespace milliard::net
