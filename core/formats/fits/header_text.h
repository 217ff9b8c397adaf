#pragma once

#include <string>
#include <string_view>
#include <vector>

// A header holds only printable ASCII, so a name such as α is written as \u03b1, as in JSON.
namespace milliard::fits {

/// The cards that give `key` this value; none for empty text. CFITSIO's own call never returns for a run of quotes.
std::vector<std::string> textCards(std::string_view key, std::string_view text);

std::string unescapedFromHeader(std::string_view text);

} // namespace milliard::fits
