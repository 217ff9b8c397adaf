#include "core/insight/check/sentinels.h"

#include "core/base/text.h"
#include "core/geometry/point.h"
#include "core/insight/check/limits.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace milliard::checking {
namespace {

/// Without the sign, the point and the exponent.
std::string digitsOfNumber(const Value& number) {
    std::string digits = toText(number);
    digits = digits.substr(0, digits.find('e'));
    std::erase_if(digits, [](char mark) { return mark == '-' || mark == '.'; });
    return digits;
}

bool isAllNines(const Value& number) {
    const std::string digits = digitsOfNumber(number);
    const std::size_t nines = std::min(digits.find_first_not_of('9'), digits.size());
    if (nines == digits.size()) {
        return nines > 1 || toDouble(number) == -9;
    }
    // As -9.99e8 is, when it is written out.
    return nines >= 3 && toDouble(number) < 0 && digits.find_first_not_of('0', nines) == std::string::npos;
}

bool isHugePowerOfTen(const Value& number) {
    const std::string digits = digitsOfNumber(number);
    return (toDouble(number) >= 1e20 || toDouble(number) <= -1e9) && digits[0] == '1' &&
           digits.find_first_not_of('0', 1) == std::string::npos;
}

/// A float64 column often holds what was once float32.
bool holdsInAnyPrecision(bool (*test)(const Value&), const Value& number) {
    const double* wide = std::get_if<double>(&number);
    return test(number) || (wide != nullptr && std::abs(*wide) < 3e38 && test(static_cast<float>(*wide)));
}

/// Of any type but the narrowest, since text files and conversions lose a column's own.
bool isEndOfType(double number, DataType type) {
    // After those of integers come netCDF's fill value and HEALPix's for an unseen cell.
    constexpr std::array ends{-0x1p15,    1 - 0x1p15, 0x1p15 - 1, 0x1p16 - 1, -0x1p31,    1 - 0x1p31, 0x1p31 - 1,
                              0x1p32 - 1, -0x1p63,    0x1p63,     0x1p64,     9.96921e36, -1.6375e30};
    const double size = std::abs(number);
    return std::ranges::any_of(
               ends, [&](double end) { return std::abs(number - end) <= (isFloat(type) ? 1e-7 * size : 0); }) ||
           (size >= 3.4e38 && size <= 3.403e38) || size >= 1.79e308 ||
           (type == DataType::Int8 && (number == 127 || number <= -127)) || (type == DataType::UInt8 && number == 255);
}

bool holdsFlags(const ColumnInfo& column) {
    const std::string name = lowered(column.name);
    return lowered(column.ucd).starts_with("meta.code") ||
           std::ranges::any_of(std::array{"flag", "flg", "mask", "bits"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
}

/// Whether a suspect lies too far from the `ordinary` values, if there are any, to be one of them.
bool standsApart(const Value& suspect, const std::optional<Interval>& ordinary, double median) {
    const double number = toDouble(suspect);
    // Such as 99 and 255, which true values often hit.
    const bool isPlain =
        std::abs(number) <= 255 && number != -99 && (number == std::floor(number) || std::abs(number) < 9.95);
    // Models are computed on grids of such numbers.
    const bool isPower = number > 0 && holdsInAnyPrecision(isHugePowerOfTen, suspect);
    if (std::isinf(number) || !ordinary) {
        return !isPlain;
    }
    if (number <= -99 && ordinary->low >= 0) {
        return true;
    }
    const double nearest = std::clamp(number, ordinary->low, ordinary->high);
    const double centre =
        std::isnan(median) ? ordinary->low / 2 + ordinary->high / 2 : std::clamp(median, ordinary->low, ordinary->high);
    const double gap = std::abs(number - nearest);
    return gap > (isPlain ? 3 : 1) * std::abs(nearest - centre) && gap >= (isPower ? 0.999 : 0.25) * std::abs(number) &&
           (!isPlain || ordinary->size() > 0);
}

} // namespace

bool looksLikeSentinel(const Value& value, const ColumnInfo& column) {
    const double number = toDouble(value);
    // Among flags any pattern of bits may be meant.
    if (!(std::abs(number) >= 9) || (number > 0 && !isFloat(column.type) && holdsFlags(column))) {
        return false;
    }
    return isEndOfType(number, column.type) || holdsInAnyPrecision(isAllNines, value) ||
           holdsInAnyPrecision(isHugePowerOfTen, value);
}

Expression typedLiteral(const Value& value) {
    return Expression::literal(std::holds_alternative<float>(value)
                                   ? Value(numberIn<double>(toText(value)).value_or(toDouble(value)))
                                   : value);
}

Expression hasValue(const std::string& column, const Value& value) {
    return Expression::call("=", {Expression::named(column), typedLiteral(value)});
}

Expression withoutValues(const std::string& column, std::span<const Value> values) {
    Expression rest = Expression::named(column);
    for (const Value& value : values) {
        rest = Expression::call("nullif", {rest, typedLiteral(value)});
    }
    return rest;
}

SentinelSearch::SentinelSearch(ColumnInfo column, const Glance& glance, ColumnSummary whole)
    : m_column(std::move(column)), m_median(glance.median), m_rest(std::move(whole)) {
    for (const Value& spike : glance.spikes) {
        suspect(spike, true);
    }
    suspectEnds();
}

void SentinelSearch::suspect(Value value, bool isSpike) {
    if (std::ranges::none_of(m_suspects, [&](const Suspect& known) { return toText(known.value) == toText(value); })) {
        m_suspects.push_back({std::move(value), 0, isSpike});
    }
}

void SentinelSearch::suspectEnds() {
    if (m_rest.count > 0 && m_layers++ < sentinelLayers) {
        for (const Value& end : {m_rest.min, m_rest.max}) {
            if (looksLikeSentinel(end, m_column)) {
                suspect(end, false);
            }
        }
    }
}

std::vector<Expression> SentinelSearch::questions() const {
    std::vector<Value> peeled;
    std::vector<Expression> rests;
    for (const Suspect& next : m_suspects) {
        peeled.push_back(next.value);
        if (peeled.size() > m_counted) {
            rests.push_back(withoutValues(m_column.name, peeled));
        }
    }
    return rests;
}

void SentinelSearch::take(std::span<const ColumnSummary> answers) {
    for (const ColumnSummary& rest : answers) {
        m_suspects[m_counted++].rows = m_rest.count - rest.count;
        m_rest = rest;
    }
    suspectEnds();
}

std::vector<SentinelSearch::Suspect> SentinelSearch::sentinels() const {
    std::optional<Interval> ordinary;
    if (m_rest.count > 0) {
        ordinary = Interval{toDouble(m_rest.min), toDouble(m_rest.max)};
    }
    std::vector<Suspect> found;
    for (const Suspect& next : std::views::reverse(m_suspects)) {
        const double number = toDouble(next.value);
        if (next.isSpike || standsApart(next.value, ordinary, m_median)) {
            found.push_back(next);
        } else {
            ordinary = ordinary ? Interval{std::min(ordinary->low, number), std::max(ordinary->high, number)}
                                : Interval{number, number};
        }
    }
    std::ranges::stable_sort(found, {}, [](const Suspect& each) { return toDouble(each.value); });
    return found;
}

} // namespace milliard::checking
