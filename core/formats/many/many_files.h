#pragma once

#include "core/formats/format.h"

namespace milliard::many {

/// The files of a folder or glob as one table or, where they hold several, as one for each name.
std::vector<TableEntry> tablesIn(const Source& source, const ReadContext& context);

} // namespace milliard::many
