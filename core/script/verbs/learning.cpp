#include "core/document/learnt_columns.h"
#include "core/engine/derived/learning/learning_report.h"
#include "core/script/line.h"

#include <algorithm>

namespace milliard::script {

// The verbs that add a column of clusters or classes.

namespace {

bool readLearningSetting(Line& line, Learning& settings) {
    for (const auto& [keyword, setting] : {std::pair("clusters", &settings.clusters),
                                           {"min-size", &settings.leastSize},
                                           {"neighbours", &settings.neighbours},
                                           {"trees", &settings.trees},
                                           {"sample", &settings.fittedRows},
                                           {"seed", &settings.seed}}) {
        if (line.take(keyword)) {
            *setting = line.whole("a whole number", setting == &settings.seed ? 0 : 1, std::int64_t{1} << 53);
            return true;
        }
    }
    if (line.take("method")) {
        const auto first = static_cast<std::size_t>(Learning::Method::Forest);
        const std::span names = methodNames;
        settings.method = static_cast<Learning::Method>(
            settings.classifies() ? first + line.choice(names.subspan(first)) : line.choice(names.first(first)));
    } else if (line.take("leaves")) {
        settings.takesLeaves = true;
    } else if (line.take("unscaled")) {
        settings.isScaled = false;
    } else {
        return false;
    }
    return true;
}

Command addingLearnt(TableId id, const TableRef& learnt, const std::string& name,
                     const std::vector<Expression>& plotted, std::string script) {
    return {Derivation::of<Learning>(*learnt)->classifies() ? "Classify" : "Cluster", std::move(script),
            [=](Workspace& workspace) {
                addLearntColumns(workspace.table(id), learnt, name);
                for (const ViewSettings& view : !plotted.empty() ? viewsOfLearnt(workspace.table(id), name, plotted)
                                                                 : std::vector<ViewSettings>()) {
                    commands::addView(view).apply(workspace);
                }
                workspace.check(id);
            }};
}

/// Where the clusters lie in their map, if they are so few among the noise that its first range might not show them.
std::vector<Interval> rangesOfClusters(TableState table, const TableRef& learnt, const std::string& name,
                                       const std::vector<Expression>& plotted, Engine& engine,
                                       const Progress& progress) {
    const LearningReport report = LearningReport::of(learnt->info());
    if (plotted.size() < 2 || report.groups.empty() || report.noise < report.rows / 4 * 3) {
        return {};
    }
    addLearntColumns(table, learnt, name);
    const ViewSettings map = viewsOfLearnt(table, name, plotted)[0];
    const SummaryRequest axes{{table.scope().resolve(map.x.coordinate()), table.scope().resolve(map.y.coordinate())}};
    const Expression isMember = Expression::call(">", {Expression::named(name), Expression::literal(std::int64_t{0})});
    const std::shared_ptr<const Summary> summary =
        engine.await({table.table, table.where(isMember), axes}, progress).as<Summary>();
    std::vector<Interval> ranges;
    for (const ColumnSummary& axis : summary->columns) {
        const Interval extent{toDouble(axis.min), toDouble(axis.max)};
        ranges.push_back(viewable(padded({extent.at(-0.5), extent.at(1.5)})));
    }
    return ranges;
}

/// From the word `on` to the end of the line, whose verb was at `start`.
void learnOn(Line& line, std::size_t start, Learning settings) {
    const TableState& table = line.table();
    line.expect("on");
    while (settings.features.empty() || line.take(",")) {
        settings.features.push_back(line.readExpression());
    }
    std::string selection;
    while (readLearningSetting(line, settings) ||
           (selection.empty() && !(selection = line.readOption("of", "a selection")).empty())) {
    }
    const std::string words = line.since(start).substr(1);
    const std::string name = line.take("named") ? line.next("a name") : usualLearntName(table, settings);
    const bool isNew = std::ranges::count(table.virtualColumns, name, &Definition::name) == 0;
    const std::vector<Expression> plotted = line.take("bare") || !isNew ? std::vector<Expression>() : settings.features;
    requireFreeForLearning(table, name);
    line.later(
        settings.classifies() ? "Classifying" : "Clustering",
        [=, &stage = line.stage(), learning = learningOn(table, selection, settings),
         recorded =
             line.onTable(words + scriptOption("named", name) + " bare")](const Progress& progress) -> Job::Sequel {
            const Engine::Opened learnt = stage.engine.derive({learning}, progress);
            return [=, &stage,
                    ranges = rangesOfClusters(table, learnt.table, name, plotted, stage.engine, progress.part(1, 1))] {
                stage.document.run(addingLearnt(table.id, learnt.table, name, plotted, recorded));
                stage.document.navigate([&](Navigation& navigation) {
                    for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
                        navigation.setRange(stage.document.workspace().views.end()[-2], static_cast<Direction>(axis),
                                            ranges[axis]);
                    }
                });
                if (learning.classifies()) {
                    stage.print(LearningReport::of(learnt.table->info()).scoresText());
                }
                stage.inform(learnt.table->info().description);
                std::ranges::for_each(learnt.warnings, stage.warn);
            };
        });
}

void classify(Line& line) {
    const std::size_t start = line.place() - 1;
    Learning settings{.method = Learning::Method::Forest};
    if (line.choice(std::array<std::string_view, 2>{"like", "by"}) == 0) {
        learnFromSelections(settings, line.table(), line.list("a selection"));
    } else {
        settings.classes = line.readExpression();
    }
    learnOn(line, start, settings);
}

} // namespace

std::vector<Verb> learningVerbs() {
    return {{"cluster", [](Line& line) { learnOn(line, line.place() - 1, {}); }}, {"classify", classify}};
}

} // namespace milliard::script
