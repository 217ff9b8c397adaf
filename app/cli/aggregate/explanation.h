#pragma once

#include "app/cli/json.h"
#include "core/aggregate/aggregates.h"

namespace milliard::cli {

Json planJson(const AggregateWork& work);

/// The feeding tree with its rates, and the costs.
std::string explanation(const Aggregates& results);

} // namespace milliard::cli
