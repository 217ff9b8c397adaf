#pragma once

#include "core/demo/dust.h"
#include "core/demo/population.h"

namespace milliard::demo {

/// A dwarf galaxy torn up so lately that its stars still trace its orbit. It keeps a reference to `dust`.
Population tidalTails(const Dust& dust);

} // namespace milliard::demo
