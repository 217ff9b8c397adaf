#include "core/formats/csv/cell_kind.h"

#include "core/base/text.h"
#include "core/formats/csv/iso_time.h"

#include <charconv>
#include <limits>

namespace milliard::csv {
namespace {

constexpr std::uint16_t floats = CellKind::bit(DataType::Float32) | CellKind::bit(DataType::Float64);

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return word.size() == text.size() && equalIgnoringCase(word, text); });
}

const char* skipDigits(const char* at, const char* end) {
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
    const bool isPaddedCode = text.size() > 1 && text.front() == '0';
    if (isPaddedCode || std::from_chars(digits.begin(), digits.end(), magnitude).ec != std::errc()) {
        return {floats, CellKind::Integer};
    }
    const std::uint16_t integers =
        typesHolding<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t,
                     std::uint64_t>(magnitude, text.front() == '-');
    return {static_cast<std::uint16_t>(floats | integers), CellKind::Integer};
}

CellKind wordKind(std::string_view text) {
    if (isOneOf(text, {"", "null", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "none", "\\N", "-", "--"})) {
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

} // namespace

CellKind kindOf(std::string_view text, bool allowDecimalComma) {
    if (text.empty()) {
        return {.marks = CellKind::Missing};
    }
    const char* end = text.end();
    const char* digits = skipSign(text.begin(), end);
    const char* at = skipDigits(digits, end);
    bool hasDigits = at != digits;
    if (at == end && hasDigits) {
        return integerKind(text, {digits, end});
    }
    CellKind real{floats, CellKind::Real};
    if (at != end && (*at == '.' || (*at == ',' && allowDecimalComma))) {
        real.marks |= *at == '.' ? CellKind::DecimalPoint : CellKind::DecimalComma;
        const char* decimals = at + 1;
        at = skipDigits(decimals, end);
        hasDigits = hasDigits || at != decimals;
    }
    if (at != end && (*at == 'e' || *at == 'E')) {
        const char* exponent = skipSign(at + 1, end);
        at = skipDigits(exponent, end);
        hasDigits = hasDigits && at != exponent;
    }
    return at == end && hasDigits ? real : wordKind(text);
}

} // namespace milliard::csv
