#include "core/base/text.h"
#include "core/document/cell_format.h"
#include "core/document/sky_columns.h"
#include "core/script/line.h"
#include "core/script/settings_words.h"

#include <algorithm>

namespace milliard::script {

// The verbs that define things on a table: columns, selections and looks.

namespace {

Expression readRest(Line& line) {
    return readTyped(line.table().scope(), line.rest("an expression"));
}

void defineColumn(Line& line) {
    line.splitAt('=');
    const std::string name = line.next("a name");
    line.take("=");
    const Definition column{name, readRest(line)};
    const bool exists = std::ranges::count(line.table().virtualColumns, name, &Definition::name) > 0;
    line.run(commands::defineColumn(line.table().id, column,
                                    line.take("replaces") ? line.next("a virtual column")
                                    : exists              ? name
                                                          : ""));
}

void select(Line& line) {
    const std::string name = line.next("a name");
    line.run(commands::setSelection(line.table().id, name, Selection(readRest(line)), "Select"));
}

void refine(Line& line) {
    const std::string refined = line.next("a selection");
    const std::string name = line.next("a name");
    line.run(commands::refineSelection(line.table().id, refined, name,
                                       line.atEnd() ? Selection() : Selection(readRest(line))));
}

void switchCut(Line& line) {
    const std::string name = line.next("a selection");
    line.run(
        commands::switchCut(line.table().id, name, line.choice(std::array<std::string_view, 2>{"off", "on"}) == 1));
}

void selectOutliers(Line& line) {
    // The deviation of a normal distribution, in MADs.
    constexpr double sigmaInMads = 1.482602218505602;
    const TableState& table = line.table();
    const std::string name = line.next("a name");
    const Expression value = line.readExpression();
    const double sigmas = line.take("beyond") ? line.number("a number of deviations") : 3;
    if (sigmas < 0) {
        fail("the number of deviations cannot be negative");
    }
    const std::string among = line.readOption("of", "a selection");
    const Query query{table.table, table.whereIn(among), QuantilesRequest{table.scope().resolve(value), {0.5}, true}};
    line.later("Finding outliers", [=, &stage = line.stage(), id = table.id](const Progress& progress) -> Job::Sequel {
        const Quantiles ranks = *stage.engine.await(query, progress).as<Quantiles>();
        if (!std::isfinite(ranks.mad)) {
            fail("{} has no values to judge by", value.text());
        }
        const Selection far(Expression::call(
            ">", {Expression::call("abs", {Expression::call("-", {value, Expression::literal(ranks.values[0])})}),
                  Expression::literal(sigmas * sigmaInMads * ranks.mad)}));
        return [=, &stage] {
            stage.document.run(among.empty() ? commands::setSelection(id, name, far, "Select Outliers")
                                             : commands::refineSelection(id, among, name, far));
        };
    });
}

double readCoordinate(Line& line, const std::string& name) {
    const std::string text = line.next("a position");
    const std::optional<double> degrees = numberIn<double>(withAngleRead(text, {.name = name}, {}));
    if (!degrees || !(std::abs(*degrees) <= (name == "ra" ? 360 : 90))) {
        fail("'{}' is no {} in degrees or in sexagesimal", shortened(text),
             name == "ra" ? "right ascension" : "declination");
    }
    return *degrees;
}

SkyColumns readSkyColumns(Line& line) {
    return readSkySide({}, line.table().scope(),
                       {line.take("at") ? line.list("a coordinate") : std::vector<std::string>()})
        .position;
}

void selectCone(Line& line) {
    const std::size_t start = line.place();
    const std::string name = line.next("a name");
    const double longitude = readCoordinate(line, "ra");
    const double latitude = readCoordinate(line, "dec");
    const double radius = readRadius(line.next("a radius")) / 3600;
    const SkyColumns position = readSkyColumns(line);
    const Expression distance =
        Expression::call("separation", {position.longitude, position.latitude, Expression::literal(longitude),
                                        Expression::literal(latitude)});
    Command command = commands::setSelection(line.table().id, name,
                                             Selection(Expression::call("<=", {distance, Expression::literal(radius)})),
                                             "Cone Search");
    command.script = line.onTable("cone" + line.since(start));
    line.later("Indexing the sky",
               [=, &stage = line.stage(), table = line.table().table](const Progress& progress) -> Job::Sequel {
                   if (table->abilities().hasRowNumbers) {
                       stage.engine.await({table, {}, SkyIndexRequest{position}}, progress);
                   }
                   return [=, &stage] { stage.document.run(command); };
               });
}

void buildIndex(Line& line) {
    const std::size_t start = line.place();
    const TableState& table = line.table();
    if (!table.table->abilities().hasRowNumbers) {
        fail("the rows of {} have no numbers, so only its server can index them", table.title);
    }
    const Request request = line.take("sky")
                                ? Request(SkyIndexRequest{readSkyColumns(line)})
                                : PageRequest{.order = SortKey{table.scope().resolve(line.readExpression())}};
    line.later("Indexing",
               [&stage = line.stage(), query = Query{table.table, {}, request},
                noted = line.onTable("index" + line.since(start))](const Progress& progress) -> Job::Sequel {
                   stage.engine.await(query, progress);
                   return [noted, &stage] {
                       stage.document.note(noted);
                       stage.inform("the index is ready");
                   };
               });
}

void rename(Line& line) {
    const TableState& table = line.table();
    const std::string name = line.next("a selection or a virtual column");
    const std::string newName = line.next("a new name");
    const auto column = std::ranges::find(table.virtualColumns, name, &Definition::name);
    line.run(column != table.virtualColumns.end()
                 ? commands::defineColumn(table.id, {newName, column->expression}, name)
                 : commands::renameSelection(table.id, name, newName));
}

void remove(Line& line) {
    const std::string name = line.next("a selection or a virtual column");
    line.run((line.table().findSelection(name) != nullptr ? commands::removeSelection
                                                          : commands::removeColumn)(line.table().id, name));
}

void style(Line& line) {
    const std::string name = line.next("a selection");
    const std::string colour = lowered(line.next("a colour"));
    if (colour.size() != 6 || colour.find_first_not_of("0123456789abcdef") != std::string::npos) {
        fail("write a colour as six hexadecimal digits, such as ff7a1a");
    }
    const bool isVisible = line.take("shown") || !line.take("hidden");
    line.run(commands::styleSelection(line.table().id, name,
                                      static_cast<std::uint32_t>(std::stoul(colour, nullptr, 16)), isVisible));
}

void keep(Line& line) {
    line.run(line.take("all") ? commands::keepAll(line.table().id)
                              : commands::keepOnly(line.table().id, line.next("a selection")));
}

void format(Line& line) {
    const std::string column = line.readColumn();
    line.run(commands::formatColumn(line.table().id, column, readLook(line, line.table().scope())));
}

void browse(Line& line) {
    line.run(commands::changeSheet(line.table().id, readSheet(line, line.table().scope()), "Arrange Rows"));
}

} // namespace

std::vector<Verb> definingVerbs() {
    return {{"column", defineColumn},
            {"select", select},
            {"refine", refine},
            {"cut", switchCut},
            {"outliers", selectOutliers},
            {"cone", selectCone},
            {"index", buildIndex},
            {"rename", rename},
            {"remove", remove},
            {"style", style},
            {"keep", keep},
            {"format", format},
            {"browse", browse}};
}

} // namespace milliard::script
