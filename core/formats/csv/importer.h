#pragma once

#include "core/formats/csv/section.h"
#include "core/formats/format.h"

namespace milliard::csv {

/// Adds the table of `section`, whose text `file` holds, to `entry`.
void importSection(const MappedFile& file, const Section& section, const ReadContext& context, CacheWriter& entry);

} // namespace milliard::csv
