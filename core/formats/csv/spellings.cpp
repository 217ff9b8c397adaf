#include "core/formats/csv/spellings.h"

#include "core/base/text.h"

#include <algorithm>

namespace milliard::csv {
namespace {

constexpr std::string_view digits = "0123456789";

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) {
        constexpr char caseBit = 'a' ^ 'A';
        return word.size() == text.size() && (word[0] | caseBit) == (text[0] | caseBit) &&
               equalIgnoringCase(word, text);
    });
}

std::size_t leadingDigits(std::string_view text) {
    return std::min(text.find_first_not_of(digits), text.size());
}

/// The mark that `text` starts with, if it can stand between thousands.
std::string_view groupMark(std::string_view text, const Spelling& spelling) {
    for (const std::string_view mark : {"\u00a0", "\u202f", "\u2009", "'", "’"}) {
        if (text.starts_with(mark)) {
            return mark;
        }
    }
    // With decimal points a plain blank is more likely part of a name, as in +12 345.
    const std::string_view marks = spelling.decimalMark == ',' ? ". " : ",";
    return spelling.groupsDigits && text.find_first_of(marks) == 0 ? text.substr(0, 1) : "";
}

/// `text` has no sign.
std::optional<std::string> ungrouped(std::string_view text, const Spelling& spelling) {
    const std::size_t lead = leadingDigits(text);
    const std::string_view mark = lead > 0 && lead <= 3 && text[0] != '0' ? groupMark(text.substr(lead), spelling) : "";
    if (mark.empty()) {
        return std::nullopt;
    }
    std::string plain(text.substr(0, lead));
    for (text.remove_prefix(lead); text.starts_with(mark); text.remove_prefix(3)) {
        text.remove_prefix(mark.size());
        if (leadingDigits(text) != 3) {
            return std::nullopt;
        }
        plain += text.substr(0, 3);
    }
    return plain.append(text);
}

} // namespace

std::optional<RespelledNumber> respelledNumber(std::string_view text, const Spelling& spelling) {
    constexpr std::string_view typesetMinus = "−";
    const bool isTypeset = text.starts_with(typesetMinus);
    const std::string sign = isTypeset || text.starts_with('-') ? "-" : "";
    text.remove_prefix(isTypeset ? typesetMinus.size() : text.starts_with('+') ? 1 : sign.size());
    if (text.empty() || (leadingDigits(text) == 0 && text[0] != spelling.decimalMark)) {
        return std::nullopt;
    }
    if (const std::optional<std::string> plain = ungrouped(text, spelling)) {
        return RespelledNumber{sign + *plain, true};
    }
    // Only after a decimal point, since 2D3 is more likely a name.
    const std::size_t letter = text.find_first_of("Dd");
    const bool isFortran = letter != std::string_view::npos && text.find('.') < letter;
    if (!isTypeset && !isFortran) {
        return std::nullopt;
    }
    std::string usual(text);
    if (isFortran) {
        usual[letter] = 'e';
    }
    return RespelledNumber{sign + usual};
}

bool isSpreadsheetError(std::string_view text) {
    return isOneOf(text, {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"});
}

bool isWordForNull(std::string_view text) {
    return isOneOf(text, {"null", "nan", "-nan", "+nan", "na", "n/a", "<na>", "nat", "none", "\\N", "INDEF"}) ||
           isSpreadsheetError(text);
}

bool isSymbolForNull(std::string_view text) {
    return isOneOf(text, {"-", "--", "---", "–", "—", "?", ".", "...", "…"});
}

std::optional<bool> truthIn(std::string_view text) {
    if (isOneOf(text, {"true", "yes", "t", "y"})) {
        return true;
    }
    return isOneOf(text, {"false", "no", "f", "n"}) ? std::optional(false) : std::nullopt;
}

bool isInfinity(std::string_view text) {
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    return isOneOf(text, {"inf", "infinity"});
}

} // namespace milliard::csv
