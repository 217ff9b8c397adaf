#include "core/remote/federation/federation.h"

#include "core/base/text.h"
#include "core/net/address.h"
#include "core/query/meaning/binder.h"
#include "core/query/syntax/tokens.h"
#include "core/remote/archives.h"
#include "core/remote/federation/match_outline.h"
#include "core/remote/federation/match_run.h"
#include "core/remote/search/registry.h"

#include "core/formats/truncation.h"
#include <algorithm>
#include <map>

namespace milliard::remote {
namespace {

using adql::Token;

/// The names that `mark` follows.
std::vector<Token> namesBefore(std::string_view mark, std::string_view query) {
    std::vector<Token> tokens = adql::tokenise(query);
    std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });
    std::vector<Token> names;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        if (tokens[at].isName() && tokens[at + 1].is(mark)) {
            names.push_back(tokens[at]);
            names.back().length = tokens[at + 1].position + 1 - tokens[at].position;
        }
    }
    return names;
}

bool hasMatch(std::string_view query) {
    return std::ranges::any_of(namesBefore("(", query),
                               [](const Token& name) { return equalIgnoringCase(name.text, "XMATCH"); });
}

/// An archive's own functions have its prefix, as ivo_ or gaia_, and only it can judge them.
adql::Statement parseFederated(std::string_view query) {
    std::vector<std::string> functions;
    for (const Token& name : namesBefore("(", query)) {
        if (name.text.find('_') != std::string::npos) {
            functions.push_back(name.text);
        }
    }
    return adql::parse(query, functions);
}

[[noreturn]] void refuseMixing(std::size_t position) {
    throw ExpressionError("tables at different places can only be matched on the sky, by XMATCH(a, b) < threshold",
                          position);
}

void checkAllAtOneNode(const std::vector<adql::FromItem>& items, std::span<const TableState> localTables) {
    for (const adql::FromItem& item : items) {
        checkAllAtOneNode(item.sides, localTables);
        if (!item.node && item.path.size() == 1 &&
            std::ranges::any_of(localTables, [&](const TableState& table) { return item.path[0].fits(table.title); })) {
            refuseMixing(item.position);
        }
    }
}

std::vector<std::string> urlsOfArchive(Engine& engine, const Executor& executor, const std::string& shortName,
                                       const Progress& progress) {
    for (const Archive& archive : knownArchives()) {
        if (equalIgnoringCase(archive.shortName, shortName)) {
            return {std::string(archive.tapUrl)};
        }
    }
    std::vector<std::string> urls;
    try {
        urls = tapUrlsOf(engine, executor, shortName, progress);
    } catch (const Error& error) {
        fail("no node is named {}, and the registry cannot help: {}", shortName, error.what());
    }
    if (urls.empty()) {
        fail("no node is named {}, and the registry has no TAP service of that short name", shortName);
    }
    return urls;
}

Step wholeStep(Site& site, const std::string& name, const std::string& adql, const Fetched& result) {
    const std::int64_t rows = result.table->info().rows;
    return {.kind = Step::Kind::Whole,
            .table = name,
            .address = site.address(),
            .rowsReceived = rows,
            .rows = rows,
            .traffic = site.takeTraffic(),
            .adql = adql};
}

class Portal {
public:
    Portal(Engine& engine, const Executor& executor, const FederatedQuery& query, const Progress& progress)
        : m_engine(engine), m_executor(executor), m_query(query), m_progress(progress) {}

    Federated run() {
        checkFederated(m_query.adql);
        m_made.provenance = {{"query", m_query.adql}};
        hasMatch(m_query.adql) ? match() : forward();
        for (const auto& [name, site] : m_sites) {
            m_made.provenance.push_back({name, net::shortUrl(site->address())});
        }
        return m_made;
    }

private:
    std::vector<std::string> urlsOf(const adql::Name& prefix) const {
        const auto isMeant = [&](std::string_view name) { return equalIgnoringCase(name, prefix.text); };
        if (const auto node = std::ranges::find_if(m_query.nodes, isMeant, &Node::name); node != m_query.nodes.end()) {
            return node->urls;
        }
        try {
            return urlsOfArchive(m_engine, m_executor, prefix.text, m_progress.part(0, 0));
        } catch (const Error& error) {
            throw ExpressionError(error.what(), prefix.position);
        }
    }

    const std::shared_ptr<Site>& siteOf(const adql::Name& prefix) {
        std::shared_ptr<Site>& site = m_sites[lowered(prefix.text)];
        if (!site) {
            site = mirroredSite(m_engine, m_executor, urlsOf(prefix), m_query.isAsync,
                                [this](const std::string& warning) { m_made.warnings.push_back(warning); });
        }
        return site;
    }

    Member visit(const adql::FromItem& item) {
        if (item.node) {
            Member member{.site = siteOf(*item.node), .table = textOf(item.path)};
            member.sample = {
                .table = member.site->run({"SELECT TOP 1 * FROM " + member.table}, m_progress.part(0, 0)).table};
            return member;
        }
        const TableState& table = adql::findTable(item.path, m_query.localTables);
        return {.site = localSite(m_engine, m_executor, table),
                .table = adql::quotedText(table.title, '"'),
                .sample = table};
    }

    void note(const Step& step) {
        m_made.steps.push_back(step);
        m_query.onStep(step);
    }

    void match() {
        const MatchPlan plan = planMatch(parseFederated(m_query.adql), std::bind_front(&Portal::visit, this));
        std::ranges::copy(plan.warnings, std::back_inserter(m_made.warnings));
        const Engine::Opened result =
            runMatch(m_engine, m_executor, plan, std::bind_front(&Portal::note, this), m_progress);
        std::ranges::copy(result.warnings, std::back_inserter(m_made.warnings));
        m_made.result.table = result.table;
        for (const Member& member : plan.members) {
            if (const std::string cause = truncationOf(member.sample.info()); !cause.empty()) {
                m_made.result.truncation = fmt::format("it is made from {}, where {}", member.label, cause);
            }
        }
    }

    /// All of it goes to the one node, in whose own dialect it may be.
    void forward() {
        const std::vector<Token> prefixes = namesBefore(":", m_query.adql);
        std::string plain = m_query.adql;
        for (const Token& prefix : prefixes) {
            plain.replace(prefix.position, prefix.length, prefix.length, ' ');
        }
        std::optional<adql::Statement> statement;
        try {
            statement = parseFederated(m_query.adql);
        } catch (const ExpressionError&) {
            statement.reset();
        }
        if (const auto* select = statement ? std::get_if<adql::Select>(&statement->query->body) : nullptr) {
            checkAllAtOneNode(select->from, m_query.localTables);
        }

        Site& site = *siteOf({prefixes.at(0).text, false, prefixes[0].position});
        m_made.result = site.run({plain}, m_progress);
        note(wholeStep(site, prefixes[0].text, plain, m_made.result));
    }

    Engine& m_engine;
    const Executor& m_executor;
    const FederatedQuery& m_query;
    const Progress& m_progress;
    /// By their names in small letters.
    std::map<std::string, std::shared_ptr<Site>> m_sites;
    Federated m_made;
};

} // namespace

Node Node::read(std::string_view text) {
    const std::string whole(text);
    Node node{std::string(trimmed(takeUntil(text, '=')))};
    while (!trimmed(text).empty()) {
        node.urls.emplace_back(trimmed(takeUntil(text, ',')));
    }
    if (node.name.empty() || node.urls.empty() || net::isUrl(node.name)) {
        fail("a node reads NAME=URL, perhaps with mirrors after commas, and not '{}'", shortened(whole));
    }
    std::ranges::transform(node.urls, node.urls.begin(), tapBaseOf);
    return node;
}

bool isFederated(std::string_view query) {
    return !namesBefore(":", query).empty() || hasMatch(query);
}

std::vector<std::string> nodesIn(std::string_view query) {
    std::vector<std::string> names;
    for (const Token& prefix : namesBefore(":", query)) {
        if (std::ranges::count(names, lowered(prefix.text)) == 0) {
            names.push_back(lowered(prefix.text));
        }
    }
    return names;
}

void checkFederated(std::string_view query) {
    if (hasMatch(query)) {
        const adql::Statement statement = parseFederated(query);
        const MatchOutline outline(statement);
        return;
    }
    const std::vector<Token> prefixes = namesBefore(":", query);
    for (const Token& prefix : prefixes) {
        if (!equalIgnoringCase(prefix.text, prefixes[0].text)) {
            refuseMixing(prefix.position);
        }
    }
}

Federated runFederated(Engine& engine, const Executor& executor, const FederatedQuery& query,
                       const Progress& progress) {
    return Portal(engine, executor, query, progress).run();
}

Federated queryArchive(Engine& engine, const Executor& executor, const std::string& service, TapQuery query,
                       std::span<const Offer> offers, const Progress& progress) {
    query.uploads = uploadsFor(engine, query.adql, offers, progress.part(0, 0));
    const bool isAddress = service.find_first_of(":/") != std::string::npos;
    Federated made;
    const std::shared_ptr<Site> site =
        mirroredSite(engine, executor,
                     isAddress ? std::vector{service} : urlsOfArchive(engine, executor, service, progress.part(0, 0)),
                     query.isAsync, [&](const std::string& warning) { made.warnings.push_back(warning); });
    made.result = site->run(query, progress);
    made.steps = {wholeStep(*site, "the archive", query.adql, made.result)};
    made.provenance = {{"query", query.adql}, {"service", net::shortUrl(site->address())}};
    // What is paired with a part of a table is itself only a part.
    for (const Offer& offer : offers) {
        const bool isUsed = std::ranges::count(query.uploads, lowered(offer.name), &TapQuery::Upload::name) > 0;
        if (const std::string cause = truncationOf(offer.rows.table->info());
            isUsed && !cause.empty() && made.result.truncation.empty()) {
            made.result.truncation = fmt::format("it is made from {}, where {}", offer.name, cause);
        }
    }
    return made;
}

} // namespace milliard::remote
