#pragma once

#include "widgets/panels/view/view_form.h"

namespace milliard {

// The parts of the View panel.

void addColourSection(ViewForm& form);
void addBarsSection(ViewForm& form);
void addSkySections(ViewForm& form);
void addVolumeSection(ViewForm& form);
void addAxisSections(ViewForm& form);
/// `edit` gets the place of a layer that is to be changed.
void addLayersSection(ViewForm& form, const std::function<void(int)>& edit);
void addFitSection(ViewForm& form);
void addLabelsSection(ViewForm& form);

} // namespace milliard
