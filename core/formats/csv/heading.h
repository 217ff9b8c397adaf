#pragma once

#include "core/formats/csv/scanner.h"
#include "core/table/mapped_file.h"

namespace milliard::csv {

/// What the first lines of a file settle.
struct Heading {
    char separator = ',';
    /// Of the columns. Some may be empty or repeat.
    std::vector<std::string> names;
    /// False if the file starts with its first row.
    bool hasNames = true;
    /// Of the names, if rows above them were passed over.
    std::optional<std::int64_t> lineAfterTitle;
    Place body;

    bool allowsDecimalComma() const { return separator == ';'; }
};

Heading readHeading(const MappedFile& file);

/// Throws an Error with the line unless `text`, which begins at line `firstLine`, is UTF-8.
void checkUtf8(std::string_view text, std::int64_t firstLine, const MappedFile& file);

} // namespace milliard::csv
