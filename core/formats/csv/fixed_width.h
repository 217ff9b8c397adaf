#pragma once

#include "core/formats/csv/section.h"

namespace milliard::csv {

/// A table whose header says where in a line each column lies, if the text from `start` on is one: IPAC's format, or
/// the machine-readable tables of the AAS's journals.
std::optional<Section> fixedWidthSection(Text text, Place start);

} // namespace milliard::csv
