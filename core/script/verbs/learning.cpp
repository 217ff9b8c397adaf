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
                const bool isNew = std::ranges::count(workspace.table(id).virtualColumns, name, &Definition::name) == 0;
                addLearntColumns(workspace.table(id), learnt, name);
                for (const ViewSettings& view : isNew && !plotted.empty()
                                                    ? viewsOfLearnt(workspace.table(id), name, plotted)
                                                    : std::vector<ViewSettings>()) {
                    commands::addView(view).apply(workspace);
                }
                workspace.check(id);
            }};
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
    const std::vector<Expression> plotted = line.take("bare") ? std::vector<Expression>() : settings.features;
    requireFreeForLearning(table, settings, name);
    line.later(settings.classifies() ? "Classifying" : "Clustering",
               [=, &stage = line.stage(), id = table.id, learning = learningOn(table, selection, settings),
                recorded = line.onTable(words + scriptOption("named", name) + " bare")](
                   const Progress& progress) -> Job::Sequel {
                   return [=, &stage, learnt = stage.engine.derive({learning}, progress)] {
                       stage.document.run(addingLearnt(id, learnt.table, name, plotted, recorded));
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
