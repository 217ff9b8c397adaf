// The verbs of views.

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/commands.h"
#include "core/document/healpix_map.h"
#include "core/document/views/view_reader.h"
#include "core/script/line.h"

namespace milliard::script {
namespace {

void plot(const ViewKind& kind, Line& line) {
    ViewSettings view = readView(line, kind, line.table().scope(), std::bind_front(&Line::readTable, &line));
    view.table = line.table().id;
    if (view.sky.image) {
        view.sky.image->file = std::filesystem::absolute(view.sky.image->file);
    }
    if (!line.namesView()) {
        const auto run = line.readAlias();
        line.finish();
        run(commands::addView(view));
        return;
    }
    if (line.view().kind != &kind) {
        fail("a view cannot change its kind; close it, and make another");
    }
    view.id = line.view().id;
    line.run(commands::changeView(view, "Change View"));
}

void layer(Line& line) {
    ViewSettings view = line.view();
    const auto readPlace = [&] {
        return view.layers.begin() + line.whole("a layer's place", 1, std::ssize(view.layers)) - 1;
    };
    if (line.take("remove")) {
        view.layers.erase(readPlace());
        line.run(commands::changeView(view, "Remove Layer"));
        return;
    }
    const LayerSettings layer = readLayer(line, line.table().scope(), std::bind_front(&Line::readTable, &line));
    const bool replaces = line.take("replaces");
    (replaces ? *readPlace() : view.layers.emplace_back()) = layer;
    line.run(commands::changeView(view, replaces ? "Change Layer" : "Add Layer"));
}

void look(Line& line) {
    Navigation moved = line.document().navigation();
    moved.mark(line.view().id);
    readRanges(line, line.view(), moved);
    line.finish();
    line.document().navigate([&](Navigation& navigation) { navigation = moved; });
}

/// For the history: the verb, its file, and all that has been read since `start`.
std::string noted(const Line& line, std::string_view verb, const std::filesystem::path& file, std::size_t start) {
    return fmt::format("view {} {} {}{}", static_cast<int>(line.view().id), verb,
                       scriptWord(file == "-" ? "-" : std::filesystem::absolute(file).string()), line.since(start));
}

void readSize(Line& line, Figure& figure) {
    constexpr int smallestSide = 200;
    std::string size = lowered(line.next("a size such as 900x600"));
    std::ranges::replace(size, 'x', ' ');
    Words sides(size);
    figure.width = static_cast<int>(sides.whole("a width", smallestSide, limits::figureSide));
    figure.height = static_cast<int>(sides.whole("a height", smallestSide, limits::figureSide));
}

void figure(Line& line) {
    Figure figure{{line.view().id}, line.next("a file")};
    figure.format = Figure::formatOf(figure.file);
    const std::size_t start = line.place();
    bool isLayout = false;
    bool hasSize = false;
    for (;;) {
        if (line.take("layout")) {
            isLayout = true;
        } else if (line.take("size")) {
            readSize(line, figure);
            hasSize = true;
        } else if (line.take("scale")) {
            figure.scale = std::clamp(line.number("a scale from 0.5 to 16"), 0.5, 16.0);
        } else if (line.take("dark")) {
            figure.isDark = true;
        } else {
            break;
        }
    }
    if (isLayout) {
        figure.views.clear();
        for (const ViewSettings& view : line.document().workspace().views) {
            if (view.table == line.table().id) {
                figure.views.push_back(view.id);
            }
        }
        figure.width = hasSize ? figure.width : 1350;
        figure.height = hasSize ? figure.height : 900;
    }
    line.checkReplacing(figure.file);
    figure.line = noted(line, "figure", figure.file, start);
    line.draw(figure);
}

void grid(Line& line) {
    Figure figure{{line.view().id}, line.next("a file"), Figure::Format::Numbers};
    const std::size_t start = line.place();
    if (line.take("size")) {
        readSize(line, figure);
    }
    line.checkReplacing(figure.file);
    checkDestination(figure.file, IfExists::Replace);
    figure.line = noted(line, "grid", figure.file, start);
    line.draw(figure);
}

void writeHealpix(Line& line) {
    const ViewSettings& view = line.view();
    if (!view.isSky() || view.density.category || view.density.comparison) {
        fail("a HEALPix map is made from a sky view that shows counts or a statistic");
    }
    const std::filesystem::path file = line.next("a file");
    const std::size_t start = line.place();
    const int order = line.take("order") ? static_cast<int>(line.whole("an order", 0, limits::mapOrder))
                                         : usualMapOrder(view, line.table().scope());
    const std::optional<Expression> where = line.table().whereIn(line.readOption("of", "a selection"));
    line.checkReplacing(file);
    checkDestination(file, IfExists::Replace);
    line.later("Mapping the sky",
               [=, &stage = line.stage(), table = line.table(),
                words = noted(line, "healpix", file, start)](const Progress& progress) -> Job::Sequel {
                   HealpixMap map = healpixMap(stage.engine, table, view, order, where, progress.part(0, 0.8));
                   map.cells.write(file, stage.executor, progress.part(0.8, 1));
                   return [=, &stage, lost = map.rowsWithoutPosition] {
                       stage.document.note(words);
                       stage.inform("the map is saved in " + file.string());
                       if (lost > 0) {
                           stage.warn(fmt::format("the map leaves out the rows with no position on the sky: {}", lost));
                       }
                   };
               });
}

} // namespace

std::vector<Verb> viewVerbs() {
    std::vector<Verb> verbs{
        {"layer", layer}, {"look", look}, {"figure", figure}, {"grid", grid}, {"healpix", writeHealpix}};
    for (const ViewKind* kind : kinds::all) {
        verbs.push_back({kind->name, [kind](Line& line) { plot(*kind, line); }});
    }
    return verbs;
}

} // namespace milliard::script
