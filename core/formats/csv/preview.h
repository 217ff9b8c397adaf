#pragma once

#include "core/formats/source.h"
#include "core/table/schema.h"

namespace milliard::csv {

/// How the start of a text file is read.
struct Preview {
    /// As they are in the file.
    std::vector<std::string> lines;
    /// If not empty, nothing below is set.
    std::string error;

    char separator = ',';
    std::int64_t namesLine = 0;
    char decimalMark = '.';
    std::vector<ColumnInfo> columns;
    /// For each column, the first values as they were understood. A null is nothing.
    std::vector<std::vector<std::optional<std::string>>> values;
    std::vector<std::string> warnings;
};

/// Whether `source` is a text file, or a folder or glob that starts with one.
bool isText(const Source& source);

Preview previewText(const Source& source);

} // namespace milliard::csv
