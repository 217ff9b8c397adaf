#pragma once

#include "widgets/views/layers/layer_plan.h"

#include <array>

namespace milliard {

/// Arrows of the mean velocity in the cells of a box: those of the selections if any is shown, and else of all rows.
LayerPlan planVolumeArrows(const LayerSettings& layer, const LayerSetting& setting,
                           const std::array<Interval, 3>& ranges);

} // namespace milliard
