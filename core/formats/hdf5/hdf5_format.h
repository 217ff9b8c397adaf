#pragma once

#include "core/formats/format.h"

namespace milliard::hdf5 {

std::shared_ptr<const Reader> makeReader();
std::shared_ptr<const Writer> makeWriter();

} // namespace milliard::hdf5
