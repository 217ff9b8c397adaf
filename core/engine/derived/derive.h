#pragma once

#include "core/engine/engine.h"

namespace milliard {

struct Workshop;

/// Engine::derive, for the local engine. New tables go to the cache on disk, where a later run finds them again.
Engine::Opened deriveTable(Workshop& shop, const Derivation& derivation, const Progress& progress);

} // namespace milliard
