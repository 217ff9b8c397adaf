#include "core/base/text.h"
#include "core/base/text_table.h"
#include "core/document/sky_columns.h"
#include "core/samp/bridge.h"
#include "core/samp/positions.h"
#include "core/script/line.h"

#include <fmt/ranges.h>

namespace milliard::script {

// The verb that talks to other programs. None of it goes into the history, which so replays without them.

namespace {

using ArrivalKind = samp::Arrival::Kind;

samp::Bridge& bridgeOf(Stage& stage) {
    if (!stage.bridge) {
        stage.bridge = std::make_shared<samp::Bridge>(stage.engine, stage.executor);
    }
    return *stage.bridge;
}

ArrivalKind readArrivalKind(Line& line) {
    return static_cast<ArrivalKind>(line.choice(samp::Arrival::kindNames));
}

void connectToHub(Line& line) {
    line.later("Connecting to the SAMP hub",
               [&stage = line.stage(), &bridge = bridgeOf(line.stage())](const Progress& progress) -> Job::Sequel {
                   bridge.connection().connect(progress);
                   return [&stage] { stage.inform("Milliard is connected to the SAMP hub"); };
               });
}

void leaveHub(Line& line) {
    line.later("Leaving the SAMP hub", [&bridge = bridgeOf(line.stage())](const Progress&) -> Job::Sequel {
        bridge.connection().disconnect();
        return [] {};
    });
}

std::string whatIsTakenBy(const samp::Peer& peer) {
    std::vector<std::string_view> kinds;
    for (const auto& [takes, kind] : {std::pair(peer.takesTables(), "tables"),
                                      {peer.takes(samp::mtype::rowList), "selections"},
                                      {peer.takes(samp::mtype::row), "rows"},
                                      {peer.takes(samp::mtype::position), "positions"}}) {
        if (takes) {
            kinds.emplace_back(kind);
        }
    }
    return kinds.empty() ? "nothing of ours" : fmt::to_string(fmt::join(kinds, ", "));
}

void listPeers(Line& line) {
    line.later("Connecting to the SAMP hub",
               [&stage = line.stage(), &bridge = bridgeOf(line.stage())](const Progress& progress) -> Job::Sequel {
                   bridge.connection().connect(progress);
                   TextTable rows{{"id", "name", "takes"}};
                   for (const samp::Peer& peer : bridge.connection().peers()) {
                       rows.push_back({peer.id, peer.name, whatIsTakenBy(peer)});
                   }
                   return [&stage, rows] { stage.print(alignedText(rows, "<<<")); };
               });
}

/// Gets whom it is for.
using Sending = std::function<samp::Delivery(const std::string&, const Progress&)>;

std::int64_t readRowNumber(Line& line) {
    if (line.table().info().rows == 0) {
        fail("the table {} has no rows", line.table().title);
    }
    return line.whole("a row's number", 0, line.table().info().rows - 1);
}

Sending readPositionToSend(Line& line, samp::Bridge& bridge) {
    if (!line.take("row")) {
        const std::string ra = line.next("a position");
        line.take(",");
        return std::bind_front(&samp::Bridge::sendPosition, &bridge,
                               readPosition(ra + " " + line.next("a declination")).position);
    }
    return [&bridge, &engine = line.stage().engine, table = line.table(),
            row = readRowNumber(line)](const std::string& to, const Progress& progress) {
        const std::optional<SkyPosition> position = samp::positionOfRow(engine, table, row, progress);
        if (!position) {
            fail("row {} of {} has no position on the sky", row, table.title);
        }
        return bridge.sendPosition(*position, to, progress);
    };
}

Sending readSending(Line& line, ArrivalKind kind) {
    samp::Bridge& bridge = bridgeOf(line.stage());
    if (kind == ArrivalKind::Position) {
        return readPositionToSend(line, bridge);
    }
    if (kind == ArrivalKind::Row) {
        return std::bind_front(&samp::Bridge::sendRow, &bridge, line.table(), readRowNumber(line));
    }
    const bool isTable = kind == ArrivalKind::Table;
    const std::string selection = isTable ? line.readOption("of", "a selection") : line.next("a selection");
    // An unknown one is refused at once.
    line.table().whereIn(selection);
    return std::bind_front(isTable ? &samp::Bridge::sendTable : &samp::Bridge::sendSelection, &bridge, line.table(),
                           selection);
}

void sendToPeers(Line& line) {
    const ArrivalKind kind = readArrivalKind(line);
    const Sending send = readSending(line, kind);
    const std::string to = line.readOption("to", "a program's name");
    const std::string_view what = samp::Arrival{kind}.kindName();
    line.later(fmt::format("Sending the {}", what), [=, &stage = line.stage()](const Progress& progress) {
        return Job::Sequel([=, &stage, delivery = send(to, progress)] {
            stage.inform(fmt::format("the {} has gone to {}", what, fmt::join(delivery.takers, ", ")));
            std::ranges::for_each(delivery.remarks, stage.warn);
        });
    });
}

void turnSkyViews(Document& document, SkyPosition position) {
    document.navigate([&](Navigation& navigation) {
        for (const ViewSettings& view : document.workspace().views) {
            if (view.isSky()) {
                samp::turnTo(navigation, view, navigation.pose(view.id).value_or(Pose{.field = 1}).field, position);
            }
        }
    });
}

samp::Desk readDesk(Line& line, ArrivalKind kind) {
    Stage& stage = line.stage();
    const bool makesAny = kind == ArrivalKind::Table || kind == ArrivalKind::Selection;
    std::string name = makesAny ? line.readOption("named", "a name") : "";
    return {.document = stage.document,
            .open = kind == ArrivalKind::Table ? line.readAlias() : nullptr,
            .show = [](TableId, const std::string&) {},
            .pick = [&stage](TableId, std::int64_t row) { stage.print(fmt::format("{}\n", row)); },
            .point =
                [&stage](SkyPosition position) {
                    stage.print(fmt::format("{} {}\n", position.longitude, position.latitude));
                    turnSkyViews(stage.document, position);
                },
            .inform = stage.inform,
            .warn = stage.warn,
            .name = std::move(name)};
}

void awaitArrival(Line& line) {
    constexpr double longestWait = 1e8;
    const ArrivalKind kind = readArrivalKind(line);
    const double seconds = line.take("within") ? line.number("a number of seconds") : longestWait;
    if (seconds < 0) {
        fail("the number of seconds cannot be negative");
    }
    const std::string_view what = samp::Arrival{kind}.kindName();
    line.later(
        fmt::format("Waiting for a {}", what), [=, &bridge = bridgeOf(line.stage()), desk = readDesk(line, kind),
                                                workspace = line.document().workspace()](const Progress& progress) {
            const auto deadline = std::chrono::steady_clock::now() +
                                  std::chrono::milliseconds(std::llround(1000 * std::min(seconds, longestWait)));
            while (const std::optional<samp::Arrival> arrival = bridge.connection().await(kind, deadline, progress)) {
                if (Job::Sequel rest = bridge.receive(*arrival, workspace, desk, progress)) {
                    return rest;
                }
            }
            fail("no {} has come within {} s", what, seconds);
        });
}

void talkToPeers(Line& line) {
    constexpr std::array<std::string_view, 5> words{"connect", "disconnect", "list", "send", "await"};
    constexpr std::array actions{connectToHub, leaveHub, listPeers, sendToPeers, awaitArrival};
    actions.at(line.choice(words))(line);
}

} // namespace

std::vector<Verb> sampVerbs() {
    return {{"samp", talkToPeers}};
}

} // namespace milliard::script
