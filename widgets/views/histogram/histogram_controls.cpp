#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/views/form/sections.h"
#include "widgets/views/histogram/histogram_view.h"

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

} // namespace

void HistogramView::addControls(ViewForm& form) {
    form.addSection("Bars", &ViewSettings::isHistogram);
    QLabel* width = plainLabel();
    QWidget* widthRow = ViewForm::rowOf(
        {width, iconButton(form.registry()["view.narrower"]), iconButton(form.registry()["view.wider"])});
    form.onView([width, widthRow](const View& view) {
        width->setText(widthText(view));
        widthRow->setEnabled(!width->text().isEmpty());
    });
    form.addRow("Width", widthRow);
    form.addRow("Weight",
                form.expression(
                    "Weight", "none", [](const ViewSettings& view) { return view.histogram.weight; },
                    [](ViewSettings& view, const std::optional<Expression>& typed) { view.histogram.weight = typed; }));
    form.addRow({}, form.switches({{"view.log-y", "Log counts"}}));
    form.addRow({}, form.switches({{"view.cumulative", "Cumulative"}}));
    form.addRow({}, form.switches({{"view.normalised", "Normalised"}}));
}

} // namespace milliard
