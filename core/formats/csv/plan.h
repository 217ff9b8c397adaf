#pragma once

#include "core/formats/csv/census.h"
#include "core/formats/csv/sidecar.h"
#include "core/table/column_cache.h"

namespace milliard::csv {

/// The table that a file will become.
struct Plan {
    CacheContents contents;
    /// For each column, which cell of a row it comes from.
    std::vector<std::size_t> cells;
    char decimalMark = '.';
};

Plan planTable(const Heading& heading, const Census& census, const Sidecar& sidecar);

} // namespace milliard::csv
