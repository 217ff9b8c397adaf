#pragma once

#include "core/engine/engine.h"
#include "core/expr/scope.h"

namespace milliard {

/// A virtual column NAME_deg for each text column that holds coordinates as sexagesimal angles. Blocks while it reads
/// their first rows; throws Error and Cancelled.
std::vector<Definition> degreeColumns(Engine& engine, const TableRef& table, const Progress& progress);

} // namespace milliard
