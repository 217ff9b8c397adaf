#include "widgets/views/form/sections.h"
#include "widgets/views/volume/volume_view.h"
#include <QSlider>

namespace milliard {
namespace {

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

void VolumeView::addControls(ViewForm& form) {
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

} // namespace milliard
