#include "core/insight/clumps/clumps.h"

#include "core/base/text.h"
#include "core/base/text_table.h"
#include "core/document/views/view_reader.h"
#include "core/script/line.h"

namespace milliard::script {
namespace {

/// Reads `[on sky … | on x E y E] [look …]`. Without `on`, it is the line's view as that looks now.
clumps::Scene readClumpScene(Line& line, const std::string& among) {
    const TableState& table = line.table();
    clumps::Scene scene{table, {}, table.whereIn(among)};
    Navigation navigation;
    if (line.take("on")) {
        scene.view = readView(line, line.take("sky") ? kinds::sky : kinds::density, table.scope(),
                              std::bind_front(&Line::readTable, &line));
    } else {
        scene.view = line.view();
        navigation = line.document().navigation();
    }
    clumps::checkScene(scene);
    if (line.take("look")) {
        readRanges(line, scene.view, navigation);
    }
    scene.x = navigation.range(scene.view, Direction::X);
    scene.y = navigation.range(scene.view, Direction::Y);
    if (const std::optional<Pose> pose = navigation.pose(scene.view.id)) {
        // Out to the corners of a square view.
        scene.cap = Cap{unitVector(pose->centre), pose->field * degree / std::numbers::sqrt2};
    }
    return scene;
}

void waveWand(Line& line) {
    const std::string name = line.next("a name");
    line.expect("at");
    const double x = line.number("a value of x");
    line.take(",");
    const double y = line.number("a value of y");
    const auto level = static_cast<int>(line.take("level") ? line.whole("a level", -99, 99) : 0);
    const std::string among = line.readOption("of", "a selection");
    const clumps::Scene scene = readClumpScene(line, among);
    const Point place{scene.view.x.coordinateOf(x), scene.view.y.coordinateOf(y)};
    if (!std::isfinite(place.x + place.y)) {
        fail("a log axis has only positive values");
    }
    line.later("Outlining the clump", [=, &stage = line.stage()](const Progress& progress) -> Job::Sequel {
        const Selection clump(clumps::catchClump(stage.engine, scene, {place}, progress).at(level));
        return [=, &stage, id = scene.table.id] {
            stage.document.run(among.empty() ? commands::setSelection(id, name, clump, "Select Clump")
                                             : commands::refineSelection(id, among, name, clump));
        };
    });
}

std::string clumpsText(const ViewSettings& view, std::span<const clumps::Peak> peaks) {
    if (peaks.empty()) {
        return "no clump stands out\n";
    }
    TextTable rows{{"clump", view.x.expression.text(), view.y.expression.text(), "sigma", "rows", "background"}};
    const auto valueText = [](const AxisSettings& axis, double coordinate, double width) {
        const double resolution = (axis.valueAt(coordinate + width) - axis.valueAt(coordinate)) / 20;
        return fmt::format("{:.{}f}", axis.valueAt(coordinate),
                           static_cast<int>(std::clamp(-std::floor(std::log10(resolution)), 0.0, 320.0)));
    };
    for (const clumps::Peak& peak : peaks) {
        rows.push_back({std::to_string(rows.size()), valueText(view.x, peak.centre.x, peak.width.x),
                        valueText(view.y, peak.centre.y, peak.width.y), fmt::format("{:.1f}", peak.significance),
                        withCommas(std::llround(peak.rows)), fmt::format("{:.1f}", peak.background)});
    }
    return alignedText(rows, ">>>>>>");
}

void listClumps(Line& line) {
    const std::size_t start = line.place();
    const clumps::Scene scene = readClumpScene(line, line.readOption("of", "a selection"));
    const std::string words = "clumps" + line.since(start);
    const std::string noted = scene.view.id == ViewId{}
                                  ? line.onTable(words)
                                  : fmt::format("view {} {}", static_cast<int>(scene.view.id), words);
    line.later("Finding clumps", [=, &stage = line.stage()](const Progress& progress) -> Job::Sequel {
        return [noted, &stage, text = clumpsText(scene.view, clumps::findClumps(stage.engine, scene, progress))] {
            stage.document.note(noted);
            stage.print(text);
        };
    });
}

} // namespace

std::vector<Verb> clumpVerbs() {
    return {{"wand", waveWand}, {"clumps", listClumps}};
}

} // namespace milliard::script
