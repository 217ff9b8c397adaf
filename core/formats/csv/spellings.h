#pragma once

#include "core/formats/csv/dialect.h"

namespace milliard::csv {

struct RespelledNumber {
    std::string text;
    bool wasGrouped = false;
};

/// `text` without marks between its thousands, and with a typeset minus sign or Fortran's D exponent put the usual
/// way; nothing if it has none of these.
std::optional<RespelledNumber> respelledNumber(std::string_view text, const Spelling& spelling);

/// What a spreadsheet writes for a formula that has no value, such as #N/A or #DIV/0!.
bool isSpreadsheetError(std::string_view text);

bool isWordForNull(std::string_view text);
/// A dash, a question mark or the like, which stands for a missing number, but is also a flag or a sign.
bool isSymbolForNull(std::string_view text);

/// From true, yes, T or Y, and their opposites.
std::optional<bool> truthIn(std::string_view text);

bool isInfinity(std::string_view text);

} // namespace milliard::csv
