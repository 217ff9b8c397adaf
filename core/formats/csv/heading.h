#pragma once

#include "core/formats/csv/section.h"

namespace milliard::csv {

/// What the first lines of a table settle.
struct Heading {
    /// Its spelling is still to be found.
    Dialect dialect;
    /// One for each cell of a row. Names may be empty or repeat.
    std::vector<ColumnPlan> columns;
    /// 0 if no line holds names.
    std::int64_t namesLine = 0;
    Place body;
    std::vector<std::string> warnings;
};

Heading readHeading(const Section& section, const ReadOptions& options);

} // namespace milliard::csv
