#include "core/formats/csv/spellings.h"

#include <algorithm>
#include <array>

namespace milliard::csv {

std::optional<std::string> respelledNumber(std::string_view text) {
    constexpr std::string_view typesetMinus = "−";
    const bool isTypeset = text.starts_with(typesetMinus);
    text.remove_prefix(isTypeset ? typesetMinus.size() : 0);
    // Only after a decimal point, since 2D3 is more likely a name.
    const auto letter = std::ranges::find_if(text, [](char c) { return c > '9' || c < '+'; });
    const bool isFortran =
        letter != text.end() && (*letter == 'D' || *letter == 'd') && std::find(text.begin(), letter, '.') != letter;
    if (!isTypeset && !isFortran) {
        return std::nullopt;
    }
    std::string usual(text);
    if (isFortran) {
        usual[static_cast<std::size_t>(letter - text.begin())] = 'e';
    }
    return isTypeset ? '-' + usual : usual;
}

bool isSpreadsheetError(std::string_view text) {
    constexpr std::array<std::string_view, 7> errors{"#N/A",  "#DIV/0!", "#VALUE!", "#NUM!",
                                                     "#REF!", "#NAME?",  "#NULL!"};
    return text.starts_with('#') && std::ranges::count(errors, text) > 0;
}

} // namespace milliard::csv
