#include "core/formats/csv/cell_kind.h"

#include "core/base/text.h"
#include "core/formats/csv/iso_time.h"
#include "core/formats/csv/spellings.h"
#include "core/table/byte_order.h"

#include <charconv>
#include <limits>

namespace milliard::csv {
namespace {

constexpr std::uint16_t floats = CellKind::bit(DataType::Float32) | CellKind::bit(DataType::Float64);

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) {
        constexpr char caseBit = 'a' ^ 'A';
        return word.size() == text.size() && (word[0] | caseBit) == (text[0] | caseBit) &&
               equalIgnoringCase(word, text);
    });
}

const char* skipDigits(const char* at, const char* end) {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    for (; end - at >= 8; at += 8) {
        // A digit becomes 0 to 9, and only those stay below 0x80 when 0x76 is added.
        const std::uint64_t values = loadUnaligned<std::uint64_t>(at) ^ ones * '0';
        if (const std::uint64_t others = (values | (values + ones * 0x76)) & ones * 0x80; others != 0) {
            return at + std::countr_zero(others) / 8;
        }
    }
    while (at != end && *at >= '0' && *at <= '9') {
        ++at;
    }
    return at;
}

const char* skipSign(const char* at, const char* end) {
    return at != end && (*at == '-' || *at == '+') ? at + 1 : at;
}

template <class... Integers>
std::uint16_t typesHolding(std::uint64_t magnitude, bool isNegative) {
    const auto bitIfHeld = [&]<class T>(T) {
        constexpr std::uint64_t most = std::numeric_limits<T>::max();
        constexpr std::uint16_t bit = CellKind::bit(dataTypeOf<T>());
        return (isNegative ? std::is_signed_v<T> && magnitude <= most + 1 : magnitude <= most) ? bit : 0;
    };
    return static_cast<std::uint16_t>((bitIfHeld(Integers{}) | ...));
}

/// A code such as 007, or an integer beyond 64 bits, is a number only in a column that has fractions too.
CellKind integerKind(std::string_view text, std::string_view digits) {
    std::uint64_t magnitude = 0;
    if (text.size() > 1 && text.front() == '0') {
        return {floats, CellKind::Integer};
    }
    if (std::from_chars(digits.begin(), digits.end(), magnitude).ec != std::errc()) {
        return {floats, CellKind::Integer | CellKind::LongInteger};
    }
    const std::uint16_t integers =
        typesHolding<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t,
                     std::uint64_t>(magnitude, text.front() == '-');
    const int marks = CellKind::Integer | (magnitude > std::uint64_t{1} << 53 ? CellKind::LongInteger : 0);
    return {static_cast<std::uint16_t>(floats | integers), static_cast<std::uint8_t>(marks)};
}

bool meansNull(std::string_view text) {
    return isOneOf(text, {"null", "nan", "-nan", "na", "n/a", "<na>", "nat", "none", "\\N", "-", "--"}) ||
           isSpreadsheetError(text);
}

CellKind wordKind(std::string_view text) {
    if (meansNull(text)) {
        return {.marks = CellKind::Missing};
    }
    if (isOneOf(text, {"true", "false"}) || text == "T" || text == "F") {
        return {CellKind::bit(DataType::Bool), CellKind::Word};
    }
    if (isOneOf({skipSign(text.begin(), text.end()), text.end()}, {"inf", "infinity"})) {
        return {floats, CellKind::Real};
    }
    if (const std::optional<IsoTime> time = parseIsoTime(text)) {
        const int marks = CellKind::Word | (time->fitsNanoseconds() ? 0 : CellKind::DistantTime);
        return {CellKind::bit(DataType::Time), static_cast<std::uint8_t>(marks), time->unit};
    }
    return {0, CellKind::Word};
}

/// Fits no type unless `text`, which is not empty, is digits with perhaps a sign, a fraction and an exponent.
CellKind numberKind(std::string_view text, bool allowDecimalComma) {
    const char* end = text.end();
    const char* digits = skipSign(text.begin(), end);
    const char* at = skipDigits(digits, end);
    bool hasDigits = at != digits;
    if (at == end && hasDigits) {
        return integerKind(text, {digits, end});
    }
    CellKind real{floats, CellKind::Real};
    if (at != end && (*at == '.' || (*at == ',' && allowDecimalComma))) {
        const char* mark = at;
        real.marks |= *at == '.' ? CellKind::DecimalPoint : CellKind::DecimalComma;
        at = skipDigits(mark + 1, end);
        if (hasDigits && std::all_of(mark + 1, end, [](char digit) { return digit == '0'; })) {
            CellKind whole = integerKind({text.begin(), mark}, {digits, mark});
            whole.marks |= real.marks;
            return whole;
        }
        hasDigits = hasDigits || at != mark + 1;
    }
    if (at != end && (*at == 'e' || *at == 'E')) {
        const char* exponent = skipSign(at + 1, end);
        at = skipDigits(exponent, end);
        hasDigits = hasDigits && at != exponent;
    }
    return at == end && hasDigits ? real : CellKind{.types = 0};
}

} // namespace

CellKind kindOf(std::string_view text, bool allowDecimalComma) {
    if (text.empty()) {
        return {.marks = CellKind::Missing};
    }
    if (const CellKind number = numberKind(text, allowDecimalComma); number.isNumber()) {
        return number;
    }
    if (const std::optional<std::string> usual = respelledNumber(text)) {
        const CellKind number = numberKind(*usual, allowDecimalComma);
        return number.isNumber() ? number : CellKind{0, CellKind::Word};
    }
    return wordKind(text);
}

} // namespace milliard::csv
