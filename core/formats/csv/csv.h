#pragma once

#include "core/formats/format.h"

namespace milliard::csv {

std::shared_ptr<const Reader> makeReader();
std::shared_ptr<const Writer> makeWriter();

} // namespace milliard::csv
