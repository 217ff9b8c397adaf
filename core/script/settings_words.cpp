#include "core/script/settings_words.h"

#include "core/base/limits.h"
#include "core/document/typed.h"

namespace milliard::script {
namespace {

Expression readExpression(Words& words, const Scope& scope) {
    return readTyped(scope, words.next("an expression"));
}

Interval readInterval(Words& words) {
    const Interval range{words.number("a low limit"), words.number("a high limit")};
    if (!(range.size() > 0)) {
        fail("the low limit must come first");
    }
    return range;
}

AxisSettings readAxis(Words& words, std::string_view letter, const Scope& scope) {
    words.expect(letter);
    AxisSettings axis{readExpression(words, scope)};
    for (;;) {
        if (words.take("log")) {
            axis.isLog = true;
        } else if (words.take("flip")) {
            axis.isFlipped = true;
        } else if (words.take("wrap")) {
            axis.wrapPoint = words.number("an angle");
        } else {
            return axis;
        }
    }
}

Stretch readStretch(Words& words) {
    std::vector<std::string_view> names;
    while (names.size() <= static_cast<std::size_t>(Stretch::Equalised)) {
        names.push_back(stretchName(static_cast<Stretch>(names.size())));
    }
    return static_cast<Stretch>(words.choice(names));
}

DensitySettings readDensity(Words& words, const Scope& scope) {
    DensitySettings density;
    std::optional<Stretch> stretch;
    for (;;) {
        if (words.take("stat")) {
            density.statistic = readStatistic(scope, words.next("a statistic"));
        } else if (words.take("minimum")) {
            density.minimumCount = static_cast<int>(words.whole("a number of rows", 1, 999'999));
        } else if (words.take("colours")) {
            density.colourMap = colourMapNames.at(words.choice(colourMapNames));
        } else if (words.take("stretch")) {
            stretch = readStretch(words);
        } else if (words.take("limits")) {
            density.colourLimits = readInterval(words);
        } else if (words.take("equal-aspect")) {
            density.hasEqualAspect = true;
        } else if (words.take("fit")) {
            density.fitDegree = static_cast<int>(words.whole("a degree", 0, limits::fitDegree));
        } else if (words.take("error")) {
            density.fitError = readExpression(words, scope);
        } else {
            density.stretch = stretch.value_or(density.statistic.arguments.empty() ? Stretch::Log : Stretch::Linear);
            return density;
        }
    }
}

HistogramSettings readHistogram(Words& words, const Scope& scope) {
    HistogramSettings histogram;
    for (;;) {
        if (words.take("width")) {
            histogram.widthSteps = static_cast<int>(words.whole("a number of steps", -6, 6));
        } else if (words.take("log-counts")) {
            histogram.hasLogCounts = true;
        } else if (words.take("cumulative")) {
            histogram.isCumulative = true;
        } else if (words.take("normalised")) {
            histogram.isNormalised = true;
        } else if (words.take("weight")) {
            histogram.weight = readExpression(words, scope);
        } else {
            return histogram;
        }
    }
}

} // namespace

ViewSettings readView(Words& words, ViewSettings::Kind kind, const Scope& scope) {
    ViewSettings view{.kind = kind, .x = readAxis(words, "x", scope)};
    if (view.isDensity()) {
        view.y = readAxis(words, "y", scope);
        view.density = readDensity(words, scope);
    } else {
        view.histogram = readHistogram(words, scope);
    }
    return view;
}

void readRanges(Words& words, const ViewSettings& view, Navigation& navigation) {
    navigation.goHome(view.id);
    for (const Direction direction : view.directions()) {
        if (words.take(direction == Direction::X ? "x" : "y")) {
            navigation.setRange(view, direction, readInterval(words));
        }
    }
}

ColumnLook readLook(Words& words, const Scope& scope) {
    ColumnLook look;
    for (std::size_t style = 0; style < ColumnLook::styleNames.size(); ++style) {
        if (words.take(ColumnLook::styleNames[style]) && style > 0) {
            look.style = static_cast<ColumnLook::Style>(style);
            look.digits = static_cast<int>(words.whole("a number of decimals", 0, look.mostDigits()));
        }
    }
    for (;;) {
        if (words.take("radians")) {
            look.isInRadians = true;
        } else if (words.take("error")) {
            look.error = readExpression(words, scope);
        } else if (words.take("upper-limit")) {
            look.upperLimit = readExpression(words, scope);
        } else {
            return look;
        }
    }
}

SheetSettings readSheet(Words& words, const Scope& scope) {
    SheetSettings sheet;
    for (;;) {
        if (words.take("first")) {
            sheet.first = words.list("a column");
        } else if (words.take("hide")) {
            sheet.hidden = words.list("a column");
        } else if (words.take("freeze")) {
            sheet.frozen = static_cast<int>(words.whole("a number of columns", 0, limits::columns));
        } else if (words.take("by")) {
            sheet.order = SortKey{readExpression(words, scope), words.take("descending")};
        } else if (words.take("selected")) {
            sheet.showsSelectedOnly = true;
        } else {
            return sheet;
        }
    }
}

} // namespace milliard::script
