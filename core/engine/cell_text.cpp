#include "core/engine/cell_text.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/expr/syntax.h"
#include "core/formats/time_text.h"

#include <cmath>

namespace milliard {
namespace {

std::optional<Value> numberFor(const std::string& text, const ColumnInfo& column) {
    if (isFloat(column.type)) {
        const std::optional<Value> number =
            column.type == DataType::Float32 ? std::optional<Value>(numberIn<float>(text)) : numberIn<double>(text);
        return number && std::isnan(toDouble(*number)) ? Value() : number;
    }
    if (column.type == DataType::UInt64) {
        return numberIn<std::uint64_t>(text);
    }
    const auto [least, most] = rangeOfType(column.type);
    const std::optional<std::int64_t> whole = numberIn<std::int64_t>(text);
    return whole && *whole >= least && std::cmp_less_equal(*whole, most) ? whole : std::nullopt;
}

} // namespace

std::pair<std::int64_t, std::uint64_t> rangeOfType(DataType type) {
    return visitType(type, []<class T>(T) -> std::pair<std::int64_t, std::uint64_t> {
        if constexpr (std::is_integral_v<T>) {
            return {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
        } else {
            return {};
        }
    });
}

Value parseCell(std::string_view text, const ColumnInfo& column) {
    if (column.type == DataType::String) {
        return std::string(text);
    }
    std::string plain = lowered(trimmed(text));
    if (plain.starts_with(syntax::typesetMinus)) {
        plain.replace(0, syntax::typesetMinus.size(), "-");
    }
    if (column.type == DataType::Bool) {
        for (const std::string_view word : {"true", "t", "1", "yes", "false", "f", "0", "no"}) {
            if (plain == word) {
                return std::string_view("t1y").find(word[0]) != std::string_view::npos;
            }
        }
        fail("{} holds true or false, and not '{}'", column.name, shortened(text));
    }
    if (column.type == DataType::Time) {
        const std::optional<WrittenTime> time = parseTime(trimmed(text));
        const std::optional<std::int64_t> ticks = time ? time->ticks(column.timeUnit) : std::nullopt;
        if (!ticks) {
            fail("{} holds times such as {}, and not '{}'", column.name,
                 timeText(19'782 * ticksPerDay(column.timeUnit), column.timeUnit), shortened(text));
        }
        return *ticks;
    }
    if (const std::optional<Value> number = numberFor(plain, column)) {
        return *number;
    }
    if (isFloat(column.type)) {
        fail("{} holds numbers such as 12.5, up to {}, and not '{}'", column.name,
             column.type == DataType::Float32 ? "3.4e38" : "1.7e308", shortened(text));
    }
    fail("{} holds whole numbers from {} to {}, and not '{}'", column.name, rangeOfType(column.type).first,
         rangeOfType(column.type).second, shortened(text));
}

} // namespace milliard
