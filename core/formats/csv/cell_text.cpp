#include "core/formats/csv/cell_text.h"

#include "core/formats/csv/cell_kind.h"

#include <algorithm>

namespace milliard::csv {
namespace {

/// Such as -00:30:15.2, +49 21.4 or -5d30m.
bool isSignedAngle(std::string_view text) {
    return text.size() > 1 && (text[0] == '+' || text[0] == '-') && text[1] >= '0' && text[1] <= '9' &&
           text.find_first_not_of("0123456789.: hdms°'\"", 1) == std::string_view::npos;
}

/// Apostrophes in front are looked past, so that text which already has one gets another and can be told apart.
bool looksLikeFormula(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    return !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos &&
           !isSignedAngle(text) && !kindOf(text).isNumber();
}

} // namespace

bool needsQuotes(std::string_view text, char separator) {
    const auto isSpecial = [separator](char letter) {
        return letter == separator || letter == ',' || letter == ';' || letter == '|' || letter == '"' ||
               (letter >= '\0' && letter < ' ');
    };
    return text.starts_with('#') || text.starts_with(' ') || text.ends_with(' ') ||
           std::ranges::any_of(text, isSpecial);
}

void appendTextCell(std::string& line, std::string_view text, const Dialect& dialect, bool alwaysQuote) {
    const std::string_view guard = !dialect.isEcsv && looksLikeFormula(text) ? "'" : "";
    if (!alwaysQuote && !needsQuotes(text, dialect.separator)) {
        line.append(guard).append(text);
        return;
    }
    line.append("\"").append(guard);
    for (const char letter : text) {
        line.append(letter == '"' ? 2 : 1, letter);
    }
    line += '"';
}

std::string_view textOf(const Cell& cell, const Dialect& dialect, std::string& scratch) {
    std::string_view text = cell.text;
    if (cell.isQuoted && text.find('"') != std::string_view::npos) {
        scratch.clear();
        for (std::size_t index = 0; index < text.size(); index += text[index] == '"' ? 2 : 1) {
            scratch += text[index];
        }
        text = scratch;
    }
    return text.starts_with('\'') && !dialect.isEcsv && looksLikeFormula(text) ? text.substr(1) : text;
}

} // namespace milliard::csv
