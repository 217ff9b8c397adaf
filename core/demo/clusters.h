#pragma once

#include "core/demo/dust.h"
#include "core/demo/population.h"

namespace milliard::demo {

/// The open and globular clusters. They keep a reference to `dust`.
std::vector<Population> clusterPopulations(const Dust& dust);

} // namespace milliard::demo
