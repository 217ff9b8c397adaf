#include "core/script/new_table.h"

#include "core/document/degree_columns.h"
#include "core/document/first_views.h"

#include <algorithm>

namespace milliard::script {

Ending::Ending(Line& line, std::string usualTitle) : title(std::move(usualTitle)), isBare(line.take("bare")) {
    if (line.take("named")) {
        title = line.next("a name");
    }
    isBare = isBare || line.take("bare");
    run = line.readAlias();
}

std::string unusedTitle(const Line& line, const std::string& wish, std::string_view gap) {
    const std::vector<TableState>& tables = line.document().workspace().tables;
    std::string title = wish;
    for (int number = 2; std::ranges::count(tables, title, &TableState::title) > 0; ++number) {
        title = fmt::format("{}{}{}", wish, gap, number);
    }
    return title;
}

std::vector<ViewSettings> viewsFor(const TableState& made, Engine& engine, const Progress& progress) {
    constexpr std::size_t mostViews = 4;
    std::vector<ViewSettings> views = firstViews(engine, made.table, progress);
    if (made.chance) {
        const Expression separation = Expression::named("separation");
        std::erase_if(views,
                      [&](const ViewSettings& view) { return view.isHistogram() && view.x.expression == separation; });
        views.insert(views.begin(), histogramView(made.scope(), separation));
    }
    views.resize(std::min(views.size(), mostViews));
    return views;
}

Job::Sequel announce(Stage& stage, const Ending& ending, const Command& command,
                     const std::vector<std::string>& warnings) {
    return [=, &stage] {
        ending.run(command);
        std::ranges::for_each(warnings, stage.warn);
    };
}

Job::Sequel announceOpened(Stage& stage, const Ending& ending, const Engine::Opened& opened, const Progress& progress,
                           const std::string& recorded) {
    const std::vector<Definition> degrees =
        ending.isBare ? std::vector<Definition>() : degreeColumns(stage.engine, opened.table, progress);
    const std::vector<ViewSettings> views =
        ending.isBare ? std::vector<ViewSettings>() : firstViews(stage.engine, opened.table, progress, degrees);
    Command command =
        commands::openTable(opened, ending.title.empty() ? titleFor(opened.table) : ending.title, views, degrees);
    command.script = recorded.empty() ? command.script : recorded;
    return announce(stage, ending, command, opened.warnings);
}

} // namespace milliard::script
