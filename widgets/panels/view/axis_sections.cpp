// A view's axes, its slab, its bars and its labels.

#include "core/base/limits.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/panels/view/sections.h"
#include "widgets/views/histogram_view.h"

#include <QSlider>

namespace milliard {
namespace {

QString widthText(const View& view) {
    const auto* histogram = dynamic_cast<const HistogramView*>(&view);
    const Bins* bins = histogram != nullptr ? histogram->bins() : nullptr;
    if (bins == nullptr || std::holds_alternative<CategoryBins>(*bins)) {
        return {};
    }
    return numberText(edgeOf(*bins, 1) - edgeOf(*bins, 0), 3) + (view.settings().x.isLog ? " dex" : "");
}

bool hasAxis(const ViewSettings& view, Direction direction) {
    return !view.isList() && std::ranges::count(view.directions(), direction) > 0;
}

Interval valuesOf(const AxisSettings& axis, Interval range) {
    return {axis.valueAt(range.low), axis.valueAt(range.high)};
}

Interval coordinatesOf(const AxisSettings& axis, Interval typed) {
    if (axis.isLog && typed.low <= 0) {
        fail("a log axis needs positive limits");
    }
    return {axis.coordinateOf(typed.low), axis.coordinateOf(typed.high)};
}

void addAxis(ViewForm& form, Direction direction) {
    const QString letter = qt(directionName(direction));
    form.addSection(letter.toUpper() + " axis",
                    [direction](const ViewSettings& view) { return !view.isSky() && hasAxis(view, direction); });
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
    } else if (direction == Direction::Z) {
        form.addRow("Panels",
                    form.count("Panels", 2, limits::panels, [](ViewSettings& view) -> int& { return view.panels; }),
                    std::not_fn(&ViewSettings::isVolume));
    }
}

QSlider* makeOpacity(ViewForm& form) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setAccessibleName("Opacity");
    slider->setRange(0, 100);
    slider->setTracking(false);
    const auto withOpacity = [&form](int percent) {
        ViewSettings changed = *form.session().view();
        changed.volume.opacity = percent / 100.0;
        return commands::changeView(changed, "Change Opacity");
    };
    QObject::connect(slider, &QSlider::sliderMoved, &form,
                     [&form, withOpacity](int percent) { form.session().document().preview(withOpacity(percent)); });
    QObject::connect(
        slider, &QSlider::sliderReleased, &form, [&form] { form.session().document().dropPreview(); },
        Qt::QueuedConnection);
    QObject::connect(slider, &QSlider::valueChanged, &form,
                     [&form, withOpacity](int percent) { form.session().run(withOpacity(percent)); });
    form.onView([slider](const View& view) {
        if (!slider->isSliderDown()) {
            const QSignalBlocker blocker(slider);
            slider->setValue(qRound(100 * view.settings().volume.opacity));
        }
    });
    return slider;
}

} // namespace

void addAxisSections(ViewForm& form) {
    for (const Direction direction : {Direction::X, Direction::Y, Direction::Z}) {
        addAxis(form, direction);
    }
}

void addBarsSection(ViewForm& form) {
    form.addSection("Bars", &ViewSettings::isHistogram);
    QLabel* width = plainLabel();
    form.onView([width](const View& view) { width->setText(widthText(view)); });
    form.addRow("Width", ViewForm::rowOf({width, iconButton(form.registry()["view.narrower"]),
                                          iconButton(form.registry()["view.wider"])}));
    form.addRow("Weight",
                form.expression(
                    "Weight", "none", [](const ViewSettings& view) { return view.histogram.weight; },
                    [](ViewSettings& view, const std::optional<Expression>& typed) { view.histogram.weight = typed; }));
    form.addRow({}, form.switches({{"view.log-y", "Log counts"}}));
    form.addRow({}, form.switches({{"view.cumulative", "Cumulative"}}));
    form.addRow({}, form.switches({{"view.normalised", "Normalised"}}));
}

void addVolumeSection(ViewForm& form) {
    form.addSection("Volume", &ViewSettings::isVolume);
    form.addRow("Opacity", makeOpacity(form));
    form.addRow(
        "Slab",
        form.choice(
            "Slab", {"none", "across x", "across y", "across z"},
            [](const ViewSettings& view) {
                return view.volume.slab ? 1 + static_cast<int>(view.volume.slab->direction) : 0;
            },
            [&form](ViewSettings& view, int index) {
                view.volume.slab.reset();
                if (index > 0) {
                    const auto direction = static_cast<Direction>(index - 1);
                    const Interval range = form.followedView()->range(direction);
                    const Box tidy =
                        Region::range({}, range.at(0.4), range.at(0.6)).rounded({range.size() / 100, 1}).bounds();
                    view.volume.slab = {direction, tidy.x};
                }
            }));
    const auto hasSlab = [](const ViewSettings& view) { return view.volume.slab.has_value(); };
    form.addRow("Between",
                form.limits(
                    "Slab limits",
                    [](const View& view) {
                        const std::optional<Slab>& slab = view.settings().volume.slab;
                        return slab ? std::optional(valuesOf(view.settings().axis(slab->direction), slab->range))
                                    : std::nullopt;
                    },
                    [](ViewSettings& view, Interval typed) {
                        if (std::optional<Slab>& slab = view.volume.slab) {
                            slab->range = coordinatesOf(view.axis(slab->direction), typed);
                        }
                    }),
                hasSlab);
    form.addRow({}, form.button("select.slab"), hasSlab);
}

void addLabelsSection(ViewForm& form) {
    form.addSection("Labels", [](const ViewSettings&) { return true; });
    form.addRow("Title", form.label("Title", [](ViewSettings& view) -> std::string& { return view.title; }));
    for (std::size_t place = 0; place < limits::cornerColumns; ++place) {
        const auto direction = static_cast<Direction>(place);
        for (const bool isChart : {false, true}) {
            const QString name = isChart ? QString("Chart %1").arg(place + 1) : qt(directionName(direction)).toUpper();
            const auto exists = [=](const ViewSettings& view) {
                return view.isDashboard() == isChart && place < 2 + view.more.size();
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
