#include "core/remote/search/target.h"

#include "core/base/text.h"
#include "core/document/sky_columns.h"
#include "core/net/http.h"

#include <QRegularExpression>

namespace milliard::remote {
namespace {

/// Sesame's plain format has a line "%J RA DEC = …" for each database that knows the object, the best first.
SkyPosition askSesame(const Target& target, const Progress& progress) {
    const QString name = QString::fromStdString(target.text).simplified();
    const std::string base = target.resolver.substr(0, target.resolver.find_last_not_of('/') + 1);
    const std::string reply =
        net::fetch({base + "/SNV?" + name.toUtf8().toPercentEncoding().toStdString()}, progress).body;

    // The last line counts only with its end, since half of a number is a number too.
    for (std::string_view lines = std::string_view(reply).substr(0, reply.rfind('\n') + 1); !lines.empty();) {
        if (std::string_view line = takeUntil(lines, '\n'); takeUntil(line, ' ') == "%J") {
            const auto next = [&line] { return numberIn<double>(takeUntil(line = trimmed(line), ' ')).value_or(NAN); };
            if (const SkyPosition position{next(), next()}; isOnSky(position)) {
                return position;
            }
        }
    }
    if (!trimmed(reply).starts_with('#')) {
        fail("{} does not answer as the name resolver Sesame does", net::shortUrl(base));
    }
    if (reply.find("#====Done") == std::string::npos) {
        fail("the reply of the name resolver {} was cut off", net::shortUrl(base));
    }
    fail("the name resolver knows no object '{}'", shortened(name.toStdString()));
}

} // namespace

std::string usualResolver() {
    const QString chosen = qEnvironmentVariable("MILLIARD_SESAME");
    return chosen.isEmpty() ? "https://cds.unistra.fr/cgi-bin/nph-sesame" : chosen.toStdString();
}

bool Target::isName() const {
    // Many names start with a number, such as 3C 273 and 47 Tuc, so it is the letters that tell.
    static const QRegularExpression marks(R"((?<=[\d.])(\s*deg|[hdms]|e[+-]?\d))");
    static const QRegularExpression letter(R"(\p{L})");
    return QString::fromStdString(text).remove(marks).contains(letter);
}

void Target::check() const {
    if (trimmed(text).empty()) {
        fail("give a position, or the name of an object");
    }
    if (!isName()) {
        readPosition(text);
    }
}

SkyPosition Target::position(const Progress& progress) const {
    check();
    SkyPosition found = isName() ? askSesame(*this, progress) : readPosition(text).position;
    found.longitude = std::fmod(found.longitude + (found.longitude < 0 ? 360 : 0), 360);
    return found;
}

std::string positionText(SkyPosition position) {
    const auto rounded = [](double degrees) { return std::round(degrees * 1e7) / 1e7; };
    return fmt::format("{} {:+}", rounded(position.longitude), rounded(position.latitude));
}

} // namespace milliard::remote
