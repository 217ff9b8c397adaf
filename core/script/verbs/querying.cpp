// The verbs that run ADQL: here, at an archive, or across several.

#include "core/document/script_word.h"
#include "core/query/adql.h"
#include "core/remote/downloads.h"
#include "core/remote/federation/federation.h"
#include "core/remote/tap/uploads.h"
#include "core/script/new_table.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace milliard::script {
namespace {

/// Turns a fault's place into words.
template <class Work>
auto onQuery(const std::string& text, const Work& work) {
    try {
        return work();
    } catch (const ExpressionError& error) {
        throw Error(adql::describe(error, text));
    }
}

/// Without a blank in its name, the next query can use the result unquoted.
Ending queryEnding(Line& line) {
    return {line, unusedTitle(line, "query", "")};
}

std::string nameBeforeEquals(Line& line) {
    line.splitAt('=');
    std::string name = line.next("a name");
    line.expect("=");
    return name;
}

void queryHere(Line& line, const std::string& text, bool explains) {
    const adql::PreparedQuery prepared =
        onQuery(text, [&] { return adql::PreparedQuery(text, line.document().workspace().tables); });
    line.later("Querying", [=, ending = queryEnding(line), &stage = line.stage()](const Progress& progress) {
        adql::PreparedQuery::Outcome outcome =
            prepared.run(stage.engine, adql::PreparedQuery::SkyIndexes::Make, progress.part(0, 0.7));
        const Engine::Opened result = stage.engine.derive({outcome.result}, progress.part(0.7, 1));
        std::ranges::copy_if(result.warnings, std::back_inserter(outcome.warnings), [&](const std::string& warning) {
            return std::ranges::count(outcome.warnings, warning) == 0;
        });
        const TableState made{.table = result.table, .title = ending.title, .warnings = outcome.warnings};
        const std::vector<ViewSettings> views =
            ending.isBare ? std::vector<ViewSettings>() : viewsFor(made, stage.engine, progress.part(1, 1));
        return announce(stage, ending, commands::addTable(made, views, "query " + scriptWord(text)), outcome.warnings);
    });
    if (explains) {
        line.stage().print(fmt::format("{}\n", fmt::join(prepared.explain(), "\n")));
    }
}

/// Blocks.
Job::Sequel announceFetched(Stage& stage, const Ending& ending, const remote::Federated& made,
                            const std::string& recorded, const Progress& progress) {
    Engine::Opened opened =
        remote::keep(stage.engine, stage.executor, made.result, ending.title, made.provenance, progress);
    std::ranges::copy(made.warnings, std::back_inserter(opened.warnings));
    return announceOpened(stage, ending, opened, progress.part(1, 1), recorded);
}

void query(Line& line) {
    const std::size_t start = line.place();
    remote::FederatedQuery wanted{.adql = line.next("a query in quotes")};
    while (line.take("node")) {
        const std::string name = nameBeforeEquals(line);
        wanted.nodes.push_back({name, line.list("an address")});
        std::ranges::for_each(wanted.nodes.back().urls, remote::tapBaseOf);
    }
    wanted.isAsync = line.take("async");
    const std::string recorded = "query" + line.since(start);
    const bool explains = line.take("explain");
    if (!remote::isFederated(wanted.adql)) {
        queryHere(line, wanted.adql, explains);
        return;
    }

    onQuery(wanted.adql, [&] { remote::checkFederated(wanted.adql); });
    wanted.localTables = line.document().workspace().tables;
    wanted.onStep = line.stage().reportStep;
    line.later("Querying", [=, ending = queryEnding(line), &stage = line.stage()](const Progress& progress) {
        const remote::Federated made = onQuery(wanted.adql, [&] {
            return remote::runFederated(stage.engine, stage.executor, wanted, progress.part(0, 0.9));
        });
        return [=, &stage, add = announceFetched(stage, ending, made, recorded, progress.part(0.9, 1))] {
            add();
            if (explains) {
                stage.print(fmt::format("{}\n", fmt::join(remote::describe(made.steps), "\n")));
            }
        };
    });
}

void tap(Line& line) {
    const std::size_t start = line.place();
    const std::string service = line.next("an address, or a short name");
    remote::TapQuery wanted{.adql = line.next("a query in quotes"), .onPhase = line.stage().reportPhase};
    std::vector<remote::Offer> offers;
    for (std::size_t before = 0; std::exchange(before, line.place()) != line.place();) {
        if (line.take("upload")) {
            const std::string name = nameBeforeEquals(line);
            const TableState& table = line.readTable();
            offers.push_back({name, table.extract(line.readOption("of", "a selection"))});
        } else if (line.take("maxrec")) {
            wanted.maxRows = line.whole("a number of rows", 0, INT32_MAX);
        } else if (line.take("async")) {
            wanted.isAsync = true;
        }
    }
    std::ranges::copy(remote::offersOf(line.document().workspace().tables), std::back_inserter(offers));
    const std::string recorded = "tap" + line.since(start);
    line.later(
        "Querying the archive", [=, ending = queryEnding(line), &stage = line.stage()](const Progress& progress) {
            const remote::Federated made =
                remote::queryArchive(stage.engine, stage.executor, service, wanted, offers, progress.part(0, 0.9));
            return announceFetched(stage, ending, made, recorded, progress.part(0.9, 1));
        });
}

} // namespace

std::vector<Verb> queryingVerbs() {
    return {{"query", query}, {"tap", tap}};
}

} // namespace milliard::script
