#pragma once

#include "core/formats/format.h"

namespace milliard::csv {

std::shared_ptr<const Reader> makeReader();
/// CSV, TSV, ECSV and aligned text.
std::vector<std::shared_ptr<const Writer>> makeWriters();

} // namespace milliard::csv
