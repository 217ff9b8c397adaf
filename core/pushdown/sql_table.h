#pragma once

#include "core/engine/engine.h"
#include "core/pushdown/link.h"

namespace milliard::pushdown {

/// A FarTable whose queries go through `link` as SQL. Blocks while it counts the rows; throws Error and Cancelled.
TableRef openSqlTable(std::unique_ptr<const Link> link, std::string source, const Progress& progress);

} // namespace milliard::pushdown
