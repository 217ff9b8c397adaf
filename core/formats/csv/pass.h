#pragma once

#include "core/formats/csv/plan.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"
#include "core/table/column_appender.h"

namespace milliard::csv {

struct PassResult {
    std::int64_t rows = 0;
    std::int64_t skippedLines = 0;
};

/// Parses the columns at `places` into their appenders, of which there is one for every column, and adds to their
/// census. `file` holds the plan's text. Throws an Error for the first malformed or ragged row.
PassResult parseColumns(const MappedFile& file, Plan& plan, std::span<const std::size_t> places,
                        std::span<std::optional<ColumnAppender>> appenders, const Executor& executor,
                        const Progress& progress);

} // namespace milliard::csv
