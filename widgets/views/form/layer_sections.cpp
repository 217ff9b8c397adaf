// What is drawn over a view's bins.

#include "core/base/limits.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/views/form/sections.h"

#include <QPushButton>

namespace milliard {
namespace {

QWidget* makeEntry(ViewForm& form, const LayerSettings& layer, int place, const std::function<void(int)>& edit) {
    // Queued, since either may replace its own button.
    const auto later = [&form](const std::function<void()>& work) {
        return [&form, work] { QMetaObject::invokeMethod(&form, work, Qt::QueuedConnection); };
    };
    const QString words = qt(layer.script()).mid(7).remove('"');
    QPushButton* open = plainButton(QString(words).replace('&', "&&"), later([edit, place] { edit(place); }));
    open->setFlat(true);
    open->setStyleSheet("text-align: left; padding: 2px");
    open->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    open->setAccessibleName("Change the layer " + words);
    open->setToolTip(plainToolTip("Change the layer " + words));
    const auto remove = [&form, place] {
        form.session().attempt([&] {
            form.change("Remove Layer",
                        [place](ViewSettings& view) { view.layers.erase(view.layers.begin() + place); });
        });
    };
    return ViewForm::rowOf({open, iconButton("close", "Remove this layer", later(remove))});
}

} // namespace

void addLayersSection(ViewForm& form, const std::function<void(int)>& edit) {
    QFormLayout& section = form.addSection("Layers", [](const ViewSettings& view) {
        return (view.kind->takesLayers && !view.isSky()) || !view.layers.empty();
    });
    auto* list = new QVBoxLayout;
    list->setSpacing(0);
    section.addRow(list);
    section.addRow(form.button("view.add-layer"));
    form.onView([&form, list, edit, shown = std::string()](const View& view) mutable {
        const std::vector<LayerSettings>& layers = view.settings().layers;
        std::string words;
        for (const LayerSettings& layer : layers) {
            words += layer.script();
        }
        if (std::exchange(shown, words) == words) {
            return;
        }
        while (list->count() > 0) {
            delete list->itemAt(0)->widget();
        }
        for (const LayerSettings& layer : layers) {
            list->addWidget(makeEntry(form, layer, list->count(), edit));
        }
    });
}

void addFitSection(ViewForm& form) {
    form.addSection("Fit", &ViewSettings::isDensity);
    QStringList curves{"none", "constant", "line", "parabola", "cubic"};
    while (curves.size() <= limits::fitDegree + 1) {
        curves << QString("degree %1").arg(curves.size() - 1);
    }
    form.addRow("Curve",
                form.choice(
                    "Fit", curves, [](const ViewSettings& view) { return view.density.fitDegree.value_or(-1) + 1; },
                    [](ViewSettings& view, int index) {
                        view.density.fitDegree = index > 0 ? std::optional(index - 1) : std::nullopt;
                    }));
    form.addRow("Y error",
                form.expression(
                    "The error of y", "equal", [](const ViewSettings& view) { return view.density.fitError; },
                    [](ViewSettings& view, const std::optional<Expression>& typed) { view.density.fitError = typed; }));
}

} // namespace milliard
