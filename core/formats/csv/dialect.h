#pragma once

#include "core/formats/read_options.h"

#include <vector>

namespace milliard::csv {

/// How a file writes its values.
struct Spelling {
    char decimalMark = '.';
    /// Whether the other of point and comma may stand between thousands.
    bool groupsDigits = false;
    DateOrder dateOrder = DateOrder::Unknown;
};

/// The bytes of a line that hold one cell.
struct FixedField {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// What stands for null in it, besides blanks.
    std::string null;
};

struct Dialect {
    /// A blank stands for any run of blanks and tabs.
    char separator = ',';
    /// ECSV is not for spreadsheets: it guards no formulas, and a row of nothing but separators is a row of nulls.
    bool isEcsv = false;
    Spelling spelling;
    /// Those that mean null among the file's numbers, and thus without quotes in its text too.
    std::vector<std::string> nullWords;
    /// If there are any, they cut the lines, and no separator does.
    std::vector<FixedField> fields;
};

/// UTF-8, and what to call it in errors.
struct Text {
    std::string_view bytes;
    std::string_view name;
};

} // namespace milliard::csv
