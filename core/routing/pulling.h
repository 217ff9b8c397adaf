#pragma once

#include "core/engine/derivation.h"
#include "core/engine/engine.h"
#include "core/scan/executor.h"

namespace milliard {

/// The same derivation on copies of its far tables, which hold only the rows and columns that it needs. Nothing if all
/// its tables are here. Blocks; throws Error and Cancelled.
std::optional<Derivation> withRowsPulled(Engine& engine, const Executor& executor, const Derivation& derivation,
                                         const Progress& progress);

} // namespace milliard
