#pragma once

#include "core/demo/dust.h"
#include "core/demo/population.h"
#include "core/scan/executor.h"

namespace milliard::demo {

/// The populations that are spread over the sky: discs, bulge, halo and streams. They keep a reference to `dust`.
std::vector<Population> fieldPopulations(const Dust& dust, const Executor& executor);

} // namespace milliard::demo
