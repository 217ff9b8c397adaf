#pragma once

#include "core/formats/csv/scanner.h"

// Text on its way into a cell and out again.
namespace milliard::csv {

/// Whether any reader might cut or trim it otherwise.
bool needsQuotes(std::string_view text, char separator);

/// Appends `text` as one cell, quoted if need be. Text that a spreadsheet would run as a
/// formula gets an apostrophe in front.
void appendTextCell(std::string& line, std::string_view text, const Dialect& dialect, bool alwaysQuote = false);

/// Undoes appendTextCell. The result points into the cell's text or into `scratch`.
std::string_view textOf(const Cell& cell, const Dialect& dialect, std::string& scratch);

} // namespace milliard::csv
