#pragma once

#include "core/demo/population.h"

namespace milliard::demo {

/// Draws stars of `population` and observes them, filling in the stages after Origin up to `last`.
void observe(Stars stars, const Population& population, CellChoice cell, Stage last);

} // namespace milliard::demo
