#include "core/remote/search/registry.h"

#include "core/base/text.h"
#include "core/query/syntax/tokens.h"
#include "core/remote/tap/tap.h"

#include <QStringList>
#include <fmt/format.h>

#include <algorithm>

namespace milliard::remote {
namespace {

struct Standard {
    /// In lower case, as RegTAP holds it. A last % stands for any minor version.
    std::string_view id;
    Protocol protocol;
    /// The resource is no service, but some of the tables of one.
    bool isAuxiliary = false;

    bool fits(std::string_view registered) const {
        return id.ends_with('%') ? registered.starts_with(id.substr(0, id.size() - 1)) : registered == id;
    }
};

constexpr Standard standards[]{
    {"ivo://ivoa.net/std/tap", Protocol::Tap},         {"ivo://ivoa.net/std/tap#aux", Protocol::Tap, true},
    {"ivo://ivoa.net/std/conesearch", Protocol::Cone}, {"ivo://ivoa.net/std/conesearch#query-1.%", Protocol::Cone},
    {"ivo://ivoa.net/std/sia", Protocol::Sia},         {"ivo://ivoa.net/std/sia#query-2.%", Protocol::Sia2},
    {"ivo://ivoa.net/std/ssa", Protocol::Ssa}};

/// Patterns have no escape, so a mark with a meaning there becomes "any character", and a few names too many match.
std::string isNamedAbout(std::string name) {
    std::ranges::replace_if(name, [](char mark) { return mark == '%' || mark == '\\' || mark == '['; }, '_');
    return fmt::format("1 = ivo_nocasematch(short_name, {})", adql::quotedText(name));
}

/// Each subquery can use the registry's indexes of words, which a plain OR across tables could not.
std::string isAbout(const std::string& keyword) {
    return fmt::format("({1} OR r.ivoid IN (SELECT t.ivoid FROM rr.resource AS t "
                       "WHERE 1 = ivo_hasword(t.res_title, {0}) OR 1 = ivo_hasword(t.res_description, {0})) "
                       "OR r.ivoid IN (SELECT s.ivoid FROM rr.res_subject AS s "
                       "WHERE 1 = ivo_hasword(s.res_subject, {0})))",
                       adql::quotedText(keyword), isNamedAbout(keyword));
}

FoundServices askRegistry(TapService registry, Engine& engine, const std::function<bool(const Standard&)>& isWanted,
                          const std::vector<std::string>& conditions, const Progress& progress) {
    constexpr std::int64_t mostServices = 5'000;
    std::vector<std::string> ids;
    for (const Standard& standard : standards) {
        if (isWanted(standard)) {
            ids.push_back("standard_id LIKE " + adql::quotedText(standard.id));
        }
    }
    const std::string query =
        fmt::format("SELECT DISTINCT short_name, res_title, res_description, standard_id, access_url, mirror_url "
                    "FROM rr.resource AS r JOIN rr.capability AS c ON r.ivoid = c.ivoid "
                    "JOIN rr.interface AS i ON c.ivoid = i.ivoid AND c.cap_index = i.cap_index "
                    "WHERE intf_role = 'std' AND ({}) AND {} ORDER BY res_title, standard_id, access_url",
                    fmt::join(ids, " OR "), fmt::join(conditions, " AND "));
    const Fetched fetched = registry.run({.adql = query, .maxRows = mostServices}, progress);
    const Records records(engine, fetched.table, progress.part(1, 1));

    FoundServices found{{}, fetched.truncation};
    for (std::size_t row = 0; row < records.size(); ++row) {
        const auto cell = [&](std::string_view column) { return std::string(trimmed(records.text(row, column))); };
        const Standard* standard = std::ranges::find_if(
            standards, [id = lowered(cell("standard_id"))](const Standard& known) { return known.fits(id); });
        if (standard == std::end(standards) || !net::isUrl(cell("access_url"))) {
            continue;
        }
        Service& service = found.services.emplace_back(Service{
            standard->protocol, cell("short_name"), cell("res_title"), cell("access_url"), cell("res_description")});
        const std::string mirrors = cell("mirror_url");
        for (std::string_view rest = mirrors; !rest.empty();) {
            if (const std::string_view mirror = trimmed(takeUntil(rest, '#')); net::isUrl(mirror)) {
                service.mirrors.emplace_back(mirror);
            }
        }
    }
    return found;
}

/// A service is often registered under both schemes, and with or without a last mark.
std::string_view gistOf(const Service& service) {
    const std::string_view url = std::string_view(service.url).substr(service.url.find("://"));
    return url.substr(0, url.find_last_not_of("/?&") + 1);
}

std::vector<std::string> registeredUrls(Engine& engine, const Executor& executor, Protocol protocol,
                                        const std::string& shortName, const Progress& progress) {
    auto [services, truncation] = askRegistry(
        TapService(engine, executor, usualRegistry()), engine,
        [=](const Standard& standard) { return standard.protocol == protocol && !standard.isAuxiliary; },
        {isNamedAbout(shortName)}, progress);
    if (!truncation.empty()) {
        fail("cannot look up '{}' in the registry: {}", shortened(shortName), truncation);
    }
    std::erase_if(services, [&](const Service& service) { return !equalIgnoringCase(service.shortName, shortName); });
    std::ranges::stable_partition(services, [](const Service& service) { return service.url.starts_with("https"); });

    std::vector<std::string> urls;
    std::vector<std::string> descriptions;
    for (const Service& service : services) {
        descriptions.push_back(fmt::format("{} at {}", shortened(service.title), service.url));
        if (urls.empty()) {
            urls.push_back(service.url);
        }
        std::ranges::copy_if(service.mirrors, std::back_inserter(urls),
                             [&](const std::string& mirror) { return std::ranges::count(urls, mirror) == 0; });
    }
    if (std::ranges::adjacent_find(services, std::not_equal_to(), gistOf) != services.end()) {
        fail("several {} services are named '{}', so give the address of one: {}", protocolTitle(protocol), shortName,
             fmt::join(descriptions, "; "));
    }
    return urls;
}

} // namespace

std::string usualRegistry() {
    const QString chosen = qEnvironmentVariable("MILLIARD_REGISTRY");
    return chosen.isEmpty() ? "https://dc.g-vo.org/tap" : chosen.toStdString();
}

FoundServices searchRegistry(Engine& engine, const Executor& executor, const RegistrySearch& search,
                             const Progress& progress) {
    std::vector<std::string> conditions;
    for (const QString& keyword : QString::fromStdString(search.keywords).simplified().split(' ', Qt::SkipEmptyParts)) {
        conditions.push_back(isAbout(keyword.toStdString()));
    }
    if (conditions.empty()) {
        return {knownServices(search.protocols), {}};
    }
    return askRegistry(
        TapService(engine, executor, search.registry), engine,
        [&](const Standard& standard) {
            return search.protocols.empty() || std::ranges::count(search.protocols, standard.protocol) > 0;
        },
        conditions, progress);
}

std::vector<std::string> tapUrlsOf(Engine& engine, const Executor& executor, const std::string& shortName,
                                   const Progress& progress) {
    return registeredUrls(engine, executor, Protocol::Tap, shortName, progress);
}

std::string addressOf(Engine& engine, const Executor& executor, Protocol protocol, const std::string& service,
                      const Progress& progress) {
    if (service.find("://") != std::string::npos) {
        return service;
    }
    for (const Service& known : knownServices({protocol})) {
        if (equalIgnoringCase(known.shortName, service)) {
            return known.url;
        }
    }
    const std::vector<std::string> urls = registeredUrls(engine, executor, protocol, service, progress);
    if (urls.empty()) {
        fail("the registry has no {} service named '{}'; an address starts with https:// or http://",
             protocolTitle(protocol), shortened(service));
    }
    return urls.front();
}

} // namespace milliard::remote
