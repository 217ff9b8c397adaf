#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/script/line.h"
#include "core/script/settings_words.h"

namespace milliard::script {

// The verbs of views.

namespace {

void plot(Line& line, ViewSettings::Kind kind) {
    ViewSettings view = readView(line, kind, line.table().scope());
    view.table = line.table().id;
    if (!line.namesView()) {
        const auto run = line.readAlias();
        line.finish();
        run(commands::addView(view));
        return;
    }
    if (line.view().kind != kind) {
        fail("a view cannot change its kind; close it, and make another");
    }
    view.id = line.view().id;
    line.run(commands::changeView(view, "Change View"));
}

void look(Line& line) {
    Navigation moved = line.document().navigation();
    moved.mark(line.view().id);
    readRanges(line, line.view(), moved);
    line.finish();
    line.document().navigate([&](Navigation& navigation) { navigation = moved; });
}

void figure(Line& line) {
    constexpr int smallestSide = 200;
    Figure figure{line.view().id, line.next("a file")};
    if (lowered(figure.file.extension().string()) != ".png") {
        fail("{}: a picture's name must end in .png", figure.file.string());
    }
    if (line.take("size")) {
        std::string size = lowered(line.next("a size such as 900x600"));
        std::ranges::replace(size, 'x', ' ');
        Words sides(size);
        figure.width = static_cast<int>(sides.whole("a width", smallestSide, limits::figureSide));
        figure.height = static_cast<int>(sides.whole("a height", smallestSide, limits::figureSide));
    }
    figure.isDark = line.take("dark");
    line.checkReplacing(figure.file);
    line.draw(figure);
}

} // namespace

std::vector<Verb> viewVerbs() {
    return {{"density", [](Line& line) { plot(line, ViewSettings::Kind::Density); }},
            {"histogram", [](Line& line) { plot(line, ViewSettings::Kind::Histogram); }},
            {"look", look},
            {"figure", figure}};
}

} // namespace milliard::script
