#include "core/remote/search/sky_search.h"

#include "core/base/text.h"
#include "core/remote/search/coverage.h"
#include "core/remote/search/datasets.h"
#include "core/remote/search/registry.h"

#include <QUrl>
#include <QUrlQuery>

namespace milliard::remote {
namespace {

/// Without the last digits, which a change of units leaves.
std::string tidyNumber(double number) {
    return fmt::format("{:.14g}", number);
}

void addLimits(net::Parameters& parameters, const SkySearch& search) {
    const auto add = [&](const char* name, const std::optional<Interval>& range, std::string (*ssaText)(double)) {
        const auto end = [&](double value) {
            const bool isSsa = search.protocol == Protocol::Ssa;
            return std::isfinite(value) ? (isSsa ? ssaText : tidyNumber)(value)
                   : isSsa              ? ""
                   : value < 0          ? "-Inf"
                                        : "+Inf";
        };
        if (range && (std::isfinite(range->low) || std::isfinite(range->high))) {
            parameters.emplace_back(name, end(range->low) + (search.protocol == Protocol::Ssa ? "/" : " ") +
                                              end(range->high));
        }
    };
    add("BAND", search.band, tidyNumber);
    add("TIME", search.period, timeOfMjd);
}

/// SIA 1 takes the side of a square, and SSA a diameter.
net::Parameters parametersOf(const SkySearch& search, SkyPosition centre) {
    const std::string ra = tidyNumber(centre.longitude);
    const std::string dec = tidyNumber(centre.latitude);
    const std::string radius = tidyNumber(search.radius);
    net::Parameters parameters;
    if (search.protocol == Protocol::Cone) {
        parameters = {{"RA", ra}, {"DEC", dec}, {"SR", radius}};
    } else if (search.protocol == Protocol::Sia2) {
        parameters = {{"POS", fmt::format("CIRCLE {} {} {}", ra, dec, radius)}};
    } else {
        parameters = {{"POS", ra + "," + dec}, {"SIZE", tidyNumber(2 * search.radius)}};
    }
    addLimits(parameters, search);
    return parameters;
}

/// What a registered address often sets itself, and may be left to it.
void addDefaults(net::Request& request, Protocol protocol) {
    const auto set = QUrlQuery(QUrl(QString::fromStdString(request.url))).queryItems();
    const auto add = [&](const char* name, const char* value) {
        if (std::ranges::none_of(set, [&](const auto& item) { return item.first.toUpper() == name; })) {
            request.parameters.emplace_back(name, value);
        }
    };
    if (protocol == Protocol::Cone) {
        add("VERB", "3");
    } else if (protocol == Protocol::Sia) {
        add("FORMAT", "image/fits");
    } else if (protocol == Protocol::Ssa) {
        add("REQUEST", "queryData");
    }
}

} // namespace

bool takesLimits(Protocol protocol) {
    return protocol == Protocol::Sia2 || protocol == Protocol::Ssa;
}

std::int64_t usualMostRows(Protocol protocol) {
    return protocol == Protocol::Cone ? 1'000'000 : 10'000;
}

void SkySearch::check() const {
    if (trimmed(service).empty()) {
        fail("give the address or the short name of a service");
    }
    if ((band || period) && !takesLimits(protocol)) {
        fail("{} has no limits of band or time; SIA 2 and SSA have", protocolTitle(protocol));
    }
    // To a cone search it would mean that only the columns are wanted.
    if (radius == 0) {
        fail("give a radius of more than 0, as in: radius 5arcmin");
    }
}

SkyFindings searchSky(Engine& engine, const Executor& executor, const SkySearch& search, const Progress& progress) {
    search.check();
    SkyFindings findings{.centre = search.target.position(progress.part(0, 0.05))};
    net::Request request{addressOf(engine, executor, search.protocol, search.service, progress.part(0.05, 0.1)),
                         parametersOf(search, findings.centre)};
    const std::int64_t maxRows = search.maxRows.value_or(usualMostRows(search.protocol));
    request.parameters.emplace_back("MAXREC", std::to_string(maxRows));
    addDefaults(request, search.protocol);

    findings.reply = fetchTable(engine, request, maxRows, progress.part(0.1, 1));
    // VizieR answers so for a catalogue of several tables.
    if (Fetched& reply = findings.reply; reply.tables > 1 && reply.truncation.empty()) {
        reply.truncation =
            fmt::format("the result may be truncated: it is the first of the reply's {} tables", reply.tables);
    }
    if (search.protocol != Protocol::Cone) {
        markDatasetColumns(engine, findings.reply, progress.part(1, 1));
    }
    findings.provenance = {{std::string(protocolTitle(search.protocol)), net::shortUrl(request.url)}};
    for (const auto& [name, value] : request.parameters) {
        findings.provenance.push_back({name, value});
    }
    return findings;
}

} // namespace milliard::remote
