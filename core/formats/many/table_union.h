#pragma once

#include "core/table/column_cache.h"

namespace milliard::many {

/// One file's share of a table. Its column names are unique.
struct Part {
    std::filesystem::path file;
    LoadedTable loaded;
};

/// The rows of all parts, with the columns in the first one's order. Throws an Error that names the file and the column
/// where a part's columns differ.
LoadedTable unite(const std::vector<Part>& parts);

} // namespace milliard::many
