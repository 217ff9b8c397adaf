#pragma once

#include "core/formats/format.h"

namespace milliard::fits {

std::shared_ptr<const Reader> makeReader();
std::shared_ptr<const Writer> makeWriter();
std::shared_ptr<const Writer> makeColfitsWriter();

} // namespace milliard::fits
