#include "core/pushdown/clickhouse/spelling.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace milliard::clickhouse {
namespace {

constexpr std::array<std::string_view, 13> storedTypes{"UInt8",   "Int8",   "Int16",  "Int32",  "Int64",
                                                       "UInt8",   "UInt16", "UInt32", "UInt64", "Float32",
                                                       "Float64", "String", "Int64"};

std::string between(char quote, std::string_view text) {
    std::string quoted(1, quote);
    for (const char letter : text) {
        // Without brackets in quotes, those of a statement can be counted.
        if (letter == quote || letter == '\\' || letter == '(' || letter == ')' || (letter >= 0 && letter < ' ')) {
            quoted += fmt::format("\\x{:02X}", static_cast<int>(letter));
        } else {
            quoted += letter;
        }
    }
    return quoted + quote;
}

} // namespace

std::string identifier(std::string_view name) {
    return between('`', name);
}

std::string textLiteral(std::string_view text) {
    return between('\'', text);
}

std::string realLiteral(double value) {
    if (std::isnan(value)) {
        return "nan";
    }
    if (std::fpclassify(value) == FP_SUBNORMAL) {
        // The parser refuses these.
        return fmt::format("({} * {})", std::ldexp(value, 200), 0x1p-200);
    }
    const std::string text = fmt::format("{}", value);
    return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

bool passesForExpression(std::string_view name) {
    static const QRegularExpression pattern(
        R"(^(-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|(?i:-?(nan|inf|infinity)|null)|['\[(].*['\])]|([a-z]\w*|CAST)\(.*\))"
        R"(|_part|_part_index|_partition_id|_sample_factor|_table)$)",
        QRegularExpression::DotMatchesEverythingOption);
    return pattern.match(QString::fromStdString(std::string(name))).hasMatch();
}

std::string_view storedTypeOf(DataType type) {
    return storedTypes.at(static_cast<std::size_t>(type));
}

std::optional<DataType> typeStoredAs(std::string_view name) {
    const auto* found = std::find(storedTypes.begin() + 1, storedTypes.end(), name);
    return found == storedTypes.end() ? std::nullopt
                                      : std::optional(static_cast<DataType>(found - storedTypes.begin()));
}

std::string_view unwrapped(std::string_view type, std::string_view wrapper) {
    const bool isWrapped = type.starts_with(std::string(wrapper) + "(") && type.ends_with(')');
    return isWrapped ? type.substr(wrapper.size() + 1, type.size() - wrapper.size() - 2) : type;
}

std::optional<int> digitsOfSeconds(std::string_view type) {
    const std::string_view arguments = unwrapped(type, "DateTime64");
    return arguments != type ? numberIn<int>(arguments.substr(0, 1)) : std::nullopt;
}

} // namespace milliard::clickhouse
