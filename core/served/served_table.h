#pragma once

#include "core/engine/engine.h"
#include "core/formats/source.h"

namespace milliard::served {

/// Opens `milliard://HOST:PORT/TABLE` as a FarTable. Blocks; throws Error and Cancelled.
Engine::Opened openServed(const Source& source, const Progress& progress);

} // namespace milliard::served
