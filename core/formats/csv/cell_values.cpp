#include "core/formats/csv/cell_values.h"

#include "core/base/text.h"
#include "core/formats/csv/spellings.h"
#include "core/formats/json_text.h"

#include <fast_float/fast_float.h>

namespace milliard::csv {
namespace {

template <class T>
std::optional<T> plainNumberOf(std::string_view text, char decimalMark) {
    text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    T value{};
    if constexpr (std::is_floating_point_v<T>) {
        const fast_float::parse_options options(fast_float::chars_format::general, decimalMark);
        const char* end = fast_float::from_chars_advanced(text.begin(), text.end(), value, options).ptr;
        return !text.empty() && end == text.end() ? std::optional(value) : std::nullopt;
    } else {
        const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
        const std::string_view rest(end, text.end());
        const bool isWhole =
            rest.empty() || (rest[0] == decimalMark && rest.find_first_not_of('0', 1) == std::string_view::npos);
        return error == std::errc() && isWhole ? std::optional(value) : std::nullopt;
    }
}

bool addStrings(const nlohmann::json& array, ColumnBuilder& cells) {
    for (const nlohmann::json& element : array) {
        if (element.is_array()) {
            if (!addStrings(element, cells)) {
                return false;
            }
        } else if (cells.isCellFull() || (!element.is_string() && !element.is_null())) {
            return false;
        } else if (element.is_null()) {
            cells.addNull();
        } else {
            cells.add<std::string_view>(element.get_ref<const std::string&>());
        }
    }
    return true;
}

/// Not through a JSON library, which knows neither NaN nor all 64-bit integers.
template <class T, class Parse>
bool addNumbers(std::string_view text, ColumnBuilder& cells, Parse parse) {
    while (!text.empty()) {
        std::string_view word = takeUntil(text, ',');
        word.remove_prefix(std::min(word.find_first_not_of("[({ \""), word.size()));
        word = word.substr(0, word.find_last_not_of("])} \"") + 1);
        if (word.empty() && text.empty()) {
            break;
        }
        const auto value = parse(word);
        if (cells.isCellFull() || (!value && !isWordForNull(word))) {
            return false;
        }
        value ? cells.add<T>(*value) : cells.addNull();
    }
    return true;
}

} // namespace

template <class T>
std::optional<T> numberOf(std::string_view text, const Spelling& spelling) {
    if (const std::optional<T> plain = plainNumberOf<T>(text, spelling.decimalMark)) {
        return plain;
    }
    const std::optional<RespelledNumber> usual = respelledNumber(text, spelling);
    return usual ? plainNumberOf<T>(usual->text, spelling.decimalMark) : std::nullopt;
}

template std::optional<std::int8_t> numberOf(std::string_view, const Spelling&);
template std::optional<std::int16_t> numberOf(std::string_view, const Spelling&);
template std::optional<std::int32_t> numberOf(std::string_view, const Spelling&);
template std::optional<std::int64_t> numberOf(std::string_view, const Spelling&);
template std::optional<std::uint8_t> numberOf(std::string_view, const Spelling&);
template std::optional<std::uint16_t> numberOf(std::string_view, const Spelling&);
template std::optional<std::uint32_t> numberOf(std::string_view, const Spelling&);
template std::optional<std::uint64_t> numberOf(std::string_view, const Spelling&);
template std::optional<float> numberOf(std::string_view, const Spelling&);
template std::optional<double> numberOf(std::string_view, const Spelling&);

std::optional<bool> boolOf(std::string_view text) {
    return text == "1" || text == "0" ? text == "1" : truthIn(text);
}

bool addArray(std::string_view text, const ColumnInfo& column, ColumnBuilder& cells) {
    const bool fits =
        text.find_first_of("[({") == 0 && visitType(column.type, [&]<class T>(T) {
            if constexpr (std::is_same_v<T, std::string_view>) {
                const nlohmann::json json = parsedJson(text);
                return json.is_array() && addStrings(json, cells);
            } else if (column.type == DataType::Bool) {
                return addNumbers<std::uint8_t>(text, cells, boolOf);
            } else {
                return addNumbers<T>(text, cells, [](std::string_view word) { return plainNumberOf<T>(word, '.'); });
            }
        });
    return fits && (column.isRagged || cells.isCellFull());
}

} // namespace milliard::csv
