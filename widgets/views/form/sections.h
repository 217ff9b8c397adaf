#pragma once

#include "widgets/views/form/view_form.h"

namespace milliard {

// The parts of the View panel that kinds of views share.

void addColourSection(ViewForm& form);
void addAxisSections(ViewForm& form);
/// `edit` gets the place of a layer that is to be changed.
void addLayersSection(ViewForm& form, const std::function<void(int)>& edit);
void addFitSection(ViewForm& form);
void addLabelsSection(ViewForm& form);

/// Between limits as they are typed, and in the axis's coordinate. The second throws Error.
Interval valuesOf(const AxisSettings& axis, Interval range);
Interval coordinatesOf(const AxisSettings& axis, Interval typed);

} // namespace milliard
