#pragma once

#include "core/engine/snapshot.h"
#include "core/formats/source.h"

namespace milliard::pushdown {

/// From `tap+https://HOST/PATH#TABLE`. Blocks; throws Error and Cancelled.
TableRef openArchiveTable(const Source& source, const Progress& progress);

} // namespace milliard::pushdown
