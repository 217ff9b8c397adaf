#include "core/formats/csv/cell_kind.h"

#include "core/formats/csv/spellings.h"
#include "core/formats/time_text.h"
#include "core/table/byte_order.h"

#include <charconv>

namespace milliard::csv {
namespace {

constexpr std::uint16_t floats = CellKind::bit(DataType::Float64);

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

/// A code such as 007, or an integer beyond 64 bits, is a number only in a column that has fractions too.
CellKind integerKind(std::string_view text, std::string_view digits) {
    const bool isPadded = text.size() > 1 && text.front() == '0';
    if (isPadded && (text.size() > 3 || (text.size() == 3 && text[1] == '0'))) {
        return {floats, CellKind::Integer};
    }
    std::uint64_t magnitude = 0;
    if (std::from_chars(digits.begin(), digits.end(), magnitude).ec != std::errc()) {
        return {floats, CellKind::Integer | CellKind::LongInteger};
    }
    const bool isNegative = text.front() == '-';
    CellKind kind{floats, CellKind::Integer | (isPadded ? CellKind::LinedUp : CellKind::Unpadded)};
    kind.types |= magnitude < (std::uint64_t{1} << 63) + (isNegative ? 1 : 0) ? CellKind::bit(DataType::Int64) : 0;
    kind.types |= isNegative ? 0 : CellKind::bit(DataType::UInt64);
    kind.marks |= magnitude > std::uint64_t{1} << 53 ? CellKind::LongInteger : 0U;
    return kind;
}

CellKind timeKind(std::string_view text, DateOrder order) {
    std::uint32_t marks = CellKind::Word;
    std::optional<WrittenTime> time = parseTime(text, order);
    if (!time && order == DateOrder::Unknown && text[0] >= '0' && text[0] <= '9') {
        const std::optional<WrittenTime> dayFirst = parseTime(text, DateOrder::DayFirst);
        const std::optional<WrittenTime> monthFirst = parseTime(text, DateOrder::MonthFirst);
        time = dayFirst ? dayFirst : monthFirst;
        marks |= !monthFirst ? CellKind::DayFirst : !dayFirst ? CellKind::MonthFirst : CellKind::EitherFirst;
    }
    if (!time) {
        return {0, CellKind::Word};
    }
    return {CellKind::bit(DataType::Time), marks | (time->fitsNanoseconds() ? 0U : CellKind::DistantTime), time->unit};
}

CellKind wordKind(std::string_view text, DateOrder order) {
    if (isWordForNull(text)) {
        return {.marks = CellKind::Missing};
    }
    if (isSymbolForNull(text)) {
        return {.marks = CellKind::Missing | CellKind::Symbol};
    }
    if (const std::optional<bool> truth = truthIn(text)) {
        const std::uint32_t ofLetter = *truth ? CellKind::True : CellKind::False;
        return {CellKind::bit(DataType::Bool),
                CellKind::Word | (text.size() == 1 ? ofLetter : CellKind::True | CellKind::False)};
    }
    return isInfinity(text) ? CellKind{floats, CellKind::Real} : timeKind(text, order);
}

/// Fits no type unless `text`, which is not empty, is digits with perhaps a sign, a fraction and an exponent.
CellKind numberKind(std::string_view text, char decimalMark) {
    const char* end = text.end();
    const char* digits = skipSign(text.begin(), end);
    const char* at = skipDigits(digits, end);
    bool hasDigits = at != digits;
    if (at == end && hasDigits) {
        return integerKind(text, {digits, end});
    }
    CellKind real{floats, CellKind::Real};
    if (at != end && *at == decimalMark) {
        const char* mark = at;
        real.marks |= CellKind::DecimalMark;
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

CellKind kindOf(std::string_view text, const Spelling& spelling) {
    if (text.empty()) {
        return {.marks = CellKind::Missing};
    }
    if (const CellKind number = numberKind(text, spelling.decimalMark); number.isNumber()) {
        return number;
    }
    if (const std::optional<RespelledNumber> usual = respelledNumber(text, spelling)) {
        if (CellKind number = numberKind(usual->text, spelling.decimalMark); number.isNumber()) {
            number.marks |= usual->wasGrouped ? CellKind::Grouped : 0U;
            return number;
        }
    }
    return wordKind(text, spelling.dateOrder);
}

bool looksLikeNumber(std::string_view text) {
    return kindOf(text, {'.', true}).isNumber() || kindOf(text, {',', true}).isNumber();
}

} // namespace milliard::csv
