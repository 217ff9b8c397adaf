// A view's axes and its labels.

#include "core/base/limits.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/views/form/sections.h"

namespace milliard {
namespace {

bool hasAxis(const ViewSettings& view, Direction direction) {
    return !view.isList() && std::ranges::count(view.directions(), direction) > 0;
}

void addAxis(ViewForm& form, Direction direction) {
    const QString letter = qt(directionName(direction));
    form.addSection(letter.toUpper() + " axis",
                    [direction](const ViewSettings& view) { return view.kind->hasScales && hasAxis(view, direction); });
    auto* limits = new LimitsEdit(letter + " limits", [&form, direction](Interval typed) {
        if (View* view = form.followedView()) {
            const Interval range = coordinatesOf(view->settings().axis(direction), typed);
            view->markHistory();
            view->look({{direction, range}});
        }
    });
    form.onView([=](const View& view) {
        limits->showLimits(valuesOf(view.settings().axis(direction), view.range(direction)));
    });
    form.addRow("Limits", limits);
    form.addRow({}, form.switches({{"view.log-" + letter, "Log"}, {"view.flip-" + letter, "Flip"}}));
    if (direction == Direction::Y) {
        form.addRow({}, form.switches({{"view.equal-aspect", "Equal aspect"}}), &ViewSettings::isDensity);
    }
}

} // namespace

Interval valuesOf(const AxisSettings& axis, Interval range) {
    return {axis.valueAt(range.low), axis.valueAt(range.high)};
}

Interval coordinatesOf(const AxisSettings& axis, Interval typed) {
    if (axis.isLog && typed.low <= 0) {
        fail("a log axis needs positive limits");
    }
    return {axis.coordinateOf(typed.low), axis.coordinateOf(typed.high)};
}

void addAxisSections(ViewForm& form) {
    for (const Direction direction : {Direction::X, Direction::Y, Direction::Z}) {
        addAxis(form, direction);
    }
}

void addLabelsSection(ViewForm& form) {
    form.addSection("Labels", [](const ViewSettings&) { return true; });
    form.addRow("Title", form.label("Title", [](ViewSettings& view) -> std::string& { return view.title; }));
    for (std::size_t place = 0; place < limits::cornerColumns; ++place) {
        const auto direction = static_cast<Direction>(place);
        for (const bool isOfList : {false, true}) {
            const QString name =
                isOfList ? QString("Column %1").arg(place + 1) : qt(directionName(direction)).toUpper();
            const auto exists = [=](const ViewSettings& view) {
                return view.isList() == isOfList && place < 2 + view.more.size();
            };
            form.addRow(name,
                        form.label(name + " Label",
                                   [=](ViewSettings& view) -> std::string& {
                                       return exists(view) ? view.axis(direction).label : view.title;
                                   }),
                        exists);
        }
    }
    form.addRow("Colour",
                form.label("Colour Label", [](ViewSettings& view) -> std::string& { return view.density.colourLabel; }),
                &ViewSettings::hasColours);
}

} // namespace milliard
