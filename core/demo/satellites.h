#pragma once

#include "core/demo/dust.h"
#include "core/demo/population.h"

namespace milliard::demo {

/// Two dwarf galaxies after the Magellanic Clouds. They keep a reference to `dust`.
std::vector<Population> satellitePopulations(const Dust& dust);

} // namespace milliard::demo
