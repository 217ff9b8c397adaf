#pragma once

#include "core/formats/csv/column_plan.h"
#include "core/formats/csv/scanner.h"

namespace milliard::csv {

/// The part of a file that holds one table, and what the file declares of it.
struct Section {
    /// From the start of the file to the end of the table.
    Text text;
    Place start;
    /// Without columns.
    TableInfo table;
    /// Empty unless they are declared.
    std::vector<ColumnPlan> columns;
    /// Set if nothing need be guessed of the layout. Then the first row holds the names, unless the fields are fixed.
    std::optional<Dialect> dialect;
    std::vector<std::string> warnings;
};

/// One, but for the replies of VizieR and SkyServer, in which each `#Table` line begins another.
std::vector<Section> findSections(Text text);

/// The lines from `start` on that are comments, as far as the first row, each without its `#`.
std::vector<std::string_view> commentsAt(std::string_view text, std::size_t start);

} // namespace milliard::csv
