#include "widgets/views/layers/layer_plan.h"

#include <algorithm>

namespace milliard {

std::vector<LayerSetting::Group> LayerSetting::groupsOf(const LayerSettings& layer, const TableState& source) const {
    const std::optional<Expression> where = layer.part(LayerSettings::Part::Where);
    if (where || layer.table) {
        return {{{}, source.where(where), inkOf(layer)}};
    }
    std::vector<Group> all = groups;
    all[0].colour = layer.ink || all.size() == 1 ? inkOf(layer) : inks.faint;
    for (Group& selection : std::span(all).subspan(1)) {
        // It must show over that selection's own bins.
        selection.colour = mixed(*selection.colour, inks.text, 0.55);
    }
    return all;
}

EvenBins steadyBins(Interval range, double width) {
    const double step = std::exp2(std::round(4 * std::log2(width)) / 4);
    const double first = std::floor(range.low / step);
    const double end = std::floor(range.high / step) + 1;
    return {first * step, end * step, std::llround(end - first)};
}

double percentileOf(std::vector<double> values, double share) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) {
        return NAN;
    }
    const auto place = values.begin() + std::llround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

double roundedDown(double value) {
    const double power = std::pow(10.0, std::floor(std::log10(value)));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

} // namespace milliard
