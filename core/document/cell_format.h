#pragma once

#include "core/document/sheet_settings.h"
#include "core/table/exact_text.h"

namespace milliard {

/// A cell with what belongs beside it.
struct Measurement {
    Value value;
    double error = nullNumber;
    /// Empty unless it differs from the value's.
    std::string errorUnit;
    bool isUpperLimit = false;
};

/// For people: "12.3 ± 0.2", "< 12.3", "+11:00:00.0".
std::string shownText(const Measurement& cell, const ColumnInfo& column, const ColumnLook& look);

/// One row's cell of a chunk. An array's values are in brackets, and end after `mostElements`.
std::string exactText(const Chunk& chunk, std::size_t row, const ColumnInfo& column, std::size_t mostElements);

/// Turns a sexagesimal angle that is typed for a column of angles into its number. All other text stays as it is.
std::string withAngleRead(const std::string& typed, const ColumnInfo& column, const ColumnLook& look);

/// The condition that a column holds one of the values in a pasted list. Throws Error.
Expression isAmongPasted(std::string_view list, const ColumnInfo& column);

} // namespace milliard
