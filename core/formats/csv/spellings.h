#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace milliard::csv {

/// `text` with a typeset minus sign or Fortran's D exponent put the usual way; nothing if it has neither.
std::optional<std::string> respelledNumber(std::string_view text);

/// What a spreadsheet writes for a formula that has no value, such as #N/A or #DIV/0!.
bool isSpreadsheetError(std::string_view text);

} // namespace milliard::csv
