#include "core/base/limits.h"
#include "core/document/script_word.h"
#include "core/document/sky_columns.h"
#include "core/formats/source.h"
#include "core/script/new_table.h"

#include <QRegularExpression>

#include <algorithm>

namespace milliard::script {

// The verbs that bring a table into the workspace, or take it out.

namespace {

void open(Line& line) {
    const std::string source = line.next("a file");
    line.later("Opening " + Source::parse(source).stem(),
               [source, &stage = line.stage(), ending = Ending(line, {})](const Progress& progress) {
                   return announceOpened(stage, ending, stage.engine.openFirst(source, progress), progress);
               });
}

struct Plan {
    std::string label;
    Derivation derivation;
    std::string title;
    /// For the history: the line so far, after its table.
    std::string words;
    std::optional<Link> link;
    bool wantsChance = false;
};

void make(Line& line, const Plan& plan) {
    line.later(plan.label, [plan, &stage = line.stage(), recorded = line.onTable(plan.words),
                            ending = Ending(line, unusedTitle(line, plan.title))](const Progress& progress) {
        const double share = plan.wantsChance ? 0.65 : 1;
        const Engine::Opened opened = stage.engine.derive(plan.derivation, progress.part(0, share));
        TableState made{.table = opened.table, .title = ending.title, .warnings = opened.warnings, .link = plan.link};
        if (plan.wantsChance) {
            made.chance =
                stage.engine.derive({shiftedCopy(std::get<Matching>(plan.derivation.how))}, progress.part(share, 1))
                    .table;
        }
        const std::vector<ViewSettings> views =
            ending.isBare ? std::vector<ViewSettings>() : viewsFor(made, stage.engine, progress.part(1, 1));
        return announce(stage, ending, commands::addTable(made, views, recorded), opened.warnings);
    });
}

/// Reads options in any order, for as long as `readAny` finds one.
void readOptions(Line& line, const std::function<void()>& readAny) {
    for (std::size_t before = 0; std::exchange(before, line.place()) != line.place();) {
        readAny();
    }
}

/// `descends` is the keys' usual direction, and empty where there are none.
void copyInOrder(Line& line, std::size_t start, std::int64_t limit, std::optional<bool> descends,
                 const std::string& name) {
    const TableState& table = line.table();
    Sorting sorting{.limit = limit};
    std::vector<Expression> used;
    if (descends) {
        line.expect("by");
    }
    while (descends && (used.empty() || line.take(","))) {
        used.push_back(table.scope().resolve(line.readExpression()));
        sorting.keys.push_back({used.back(), line.take("descending") || (!line.take("ascending") && *descends)});
    }
    const std::string selection = line.readOption("of", "a selection");
    sorting.from = table.extract(selection, used);
    make(line, {descends ? "Sorting" : "Copying",
                {sorting},
                (selection.empty() ? table.title : selection) + " " + name,
                line.since(start).substr(1)});
}

constexpr std::int64_t allRows = std::numeric_limits<std::int64_t>::max();

void top(Line& line) {
    const std::int64_t count = line.whole("a number of rows", 0, limits::rows);
    copyInOrder(line, line.place() - 2, count, true, fmt::format("top {}", count));
}

/// mean(g_mag) gives mean_g_mag, which needs no backticks.
std::string plainName(const std::string& text) {
    static const QRegularExpression marks(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
    return QString::fromStdString(text).split(marks, Qt::SkipEmptyParts).join('_').toStdString();
}

void group(Line& line) {
    const std::size_t start = line.place();
    const TableState& table = line.table();
    const Scope scope = table.scope();
    std::vector<Definition> keys;
    std::vector<Expression> used;
    line.expect("by");
    for (const std::string& text : line.list("a key")) {
        const Expression key = readTyped(scope, text);
        keys.push_back({key.kind() == Expression::Kind::Name ? key.name() : plainName(text),
                        used.emplace_back(scope.resolve(key))});
    }
    Grouping grouping;
    for (const std::string& text : line.take("giving") ? line.list("a statistic") : std::vector<std::string>{"count"}) {
        for (Expression& argument : grouping.statistics.emplace_back(readStatistic(scope, text)).arguments) {
            used.push_back(argument = scope.resolve(argument));
        }
        grouping.names.push_back(plainName(text));
    }
    grouping.from = table.extract(line.readOption("of", "a selection"), used);
    grouping.from.columns = keys;
    make(line, {"Grouping", {grouping}, table.title + " by " + keys[0].name, "group" + line.since(start)});
}

/// What a join and a match have in common.
struct TwoTables {
    explicit TwoTables(Line& line) : left(line.table()), right(line.readTable()), start(line.place()) {}

    void readOption(Line& line) {
        if (line.take("keep")) {
            keep = static_cast<Keep>(line.choice(keepNames));
        } else if (line.take("of")) {
            leftRows = line.next("a selection");
        } else if (line.take("with")) {
            rightRows = line.next("a selection");
        }
    }

    Plan plan(const Line& line, std::string label, std::string_view verb, Derivation derivation) const {
        return {std::move(label), std::move(derivation),
                left.title + (keep == Keep::Unmatched ? " without " : " × ") + right.title,
                fmt::format("{} {}{}", verb, static_cast<int>(right.id), line.since(start)),
                left.stored->abilities().isHere && right.stored->abilities().isHere
                    ? std::optional(Link{left.id, right.id})
                    : std::nullopt};
    }

    const TableState& left;
    const TableState& right;
    std::size_t start;
    Keep keep = Keep::Inner;
    std::string leftRows;
    std::string rightRows;
};

void join(Line& line) {
    TwoTables pair(line);
    Joining joining;
    line.expect("on");
    while (joining.keys.empty() || line.take(",")) {
        const std::string first = line.next("a key");
        const Scope left = pair.left.scope();
        const Scope right = pair.right.scope();
        joining.keys.push_back(line.take("=") ? JoinKey{left.resolve(readTyped(left, first)),
                                                        right.resolve(readTyped(right, line.next("a key")))}
                                              : readJoinKey(left, right, first));
    }
    readOptions(line, [&] {
        pair.readOption(line);
        if (line.take("within")) {
            joining.tolerance = line.number("a tolerance");
        }
    });
    joining.left = pair.left.extract(pair.leftRows);
    joining.right = pair.right.extract(pair.rightRows);
    joining.keep = pair.keep;
    make(line, pair.plan(line, "Joining", "join", {joining}));
}

void match(Line& line) {
    TwoTables pair(line);
    std::optional<double> radius;
    Find find = Find::Best1;
    bool wantsChance = true;
    std::array<SkyTexts, 2> sides;
    readOptions(line, [&] {
        pair.readOption(line);
        if (line.take("radius")) {
            radius = readRadius(line.next("a radius"));
        } else if (line.take("find")) {
            find = static_cast<Find>(line.choice(findNames));
        } else if (line.take("no-chance")) {
            wantsChance = false;
        }
        for (SkyTexts& side : sides) {
            const std::string name = &side == sides.data() ? "left" : "right";
            if (line.take(name)) {
                side.position = line.list("a coordinate");
            } else if (line.take(name + "-error")) {
                side.error = line.next("an error");
            } else if (line.take(name + "-motion")) {
                side.motion = line.list("a proper motion or the years");
            }
        }
    });
    if (!radius && sides[0].error.empty() && sides[1].error.empty()) {
        fail("a match needs a radius, such as 1arcsec, or errors");
    }
    const Matching matching{readSkySide(pair.left.extract(pair.leftRows), pair.left.scope(), sides[0]),
                            readSkySide(pair.right.extract(pair.rightRows), pair.right.scope(), sides[1]),
                            radius.value_or(halfTurnInArcsec), find, pair.keep};
    Plan plan = pair.plan(line, "Matching", "match", {matching});
    plan.wantsChance = wantsChance && pair.keep != Keep::Unmatched;
    make(line, plan);
}

void close(Line& line) {
    if (line.namesView()) {
        line.run(commands::removeView(line.view().id));
        return;
    }
    const TableState table = line.table();
    line.run(commands::closeTable(table.id));
    if (line.document().hasUnsavedEdits(table)) {
        line.stage().warn(fmt::format("the edits of {} were not saved into its file", table.title));
    }
}

} // namespace

std::vector<Verb> makingVerbs() {
    return {{"open", open},
            {"copy", [](Line& line) { copyInOrder(line, line.place() - 1, allRows, {}, "copy"); }},
            {"sort", [](Line& line) { copyInOrder(line, line.place() - 1, allRows, false, "sorted"); }},
            {"top", top},
            {"group", group},
            {"join", join},
            {"match", match},
            {"close", close},
            {"title", [](Line& line) { line.run(commands::renameTable(line.table().id, line.rest("a name"))); }}};
}

} // namespace milliard::script
