#pragma once

#include "core/formats/csv/dialect.h"
#include "core/table/column_builder.h"

// The value that a cell's text stands for, in any spelling.
namespace milliard::csv {

/// An integer ignores the zeros after its decimal mark.
template <class T>
std::optional<T> numberOf(std::string_view text, const Spelling& spelling);

/// Also from 1 and 0.
std::optional<bool> boolOf(std::string_view text);

/// Adds a cell such as `[1, null, 3]` or `(1, 2)` to `cells`, but does not end it. Returns whether it fits `column`.
bool addArray(std::string_view text, const ColumnInfo& column, ColumnBuilder& cells);

} // namespace milliard::csv
