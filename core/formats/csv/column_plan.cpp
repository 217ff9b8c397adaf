#include "core/formats/csv/column_plan.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace milliard::csv {
namespace {

DateOrder orderShownBy(CellKind kind) {
    if (kind.has(CellKind::DayFirst) == kind.has(CellKind::MonthFirst)) {
        return DateOrder::Unknown;
    }
    return kind.has(CellKind::DayFirst) ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

bool hasUnclearDates(CellKind kind) {
    return kind.fits(DataType::Time) && orderShownBy(kind) == DateOrder::Unknown &&
           (kind.has(CellKind::EitherFirst) || kind.has(CellKind::DayFirst));
}

DataType inferWords(CellKind kind) {
    if (kind.fits(DataType::Bool) && kind.has(CellKind::True) && kind.has(CellKind::False)) {
        return DataType::Bool;
    }
    const bool overflows = kind.has(CellKind::DistantTime) && kind.timeUnit == TimeUnit::Nanosecond;
    return kind.fits(DataType::Time) && !overflows && !hasUnclearDates(kind) ? DataType::Time : DataType::String;
}

DataType inferType(CellKind kind) {
    if (kind.has(CellKind::Word)) {
        return inferWords(kind);
    }
    if (!kind.isNumber()) {
        return kind.has(CellKind::Symbol) ? DataType::String : DataType::Float64;
    }
    for (const DataType type : {DataType::Int64, DataType::UInt64}) {
        // 12.0 is a float, but an id that was saved with such a tail keeps its digits.
        if (kind.fits(type) && kind.has(CellKind::Unpadded) &&
            (!kind.has(CellKind::Real) || kind.has(CellKind::LongInteger))) {
            return type;
        }
    }
    // Whole numbers that no integer type holds are ids or codes, whose digits a float would lose.
    return kind.has(CellKind::Real) ? DataType::Float64 : DataType::String;
}

/// For a column that looks like numbers or dates and became text all the same.
std::string whyText(const Census& census) {
    const auto [word, line] = census.firstWord;
    if (hasUnclearDates(census.kind)) {
        return fmt::format("text, because it is not clear whether day or month comes first in '{}' in line {}; set the "
                           "date order to dmy or mdy",
                           word, line);
    }
    if (census.words > 0 && looksLikeNumber(word)) {
        return fmt::format("text, because line {} holds '{}'; set the decimal mark to point or comma", line,
                           shortened(word));
    }
    if (census.words > 0 && census.numbers > census.words) {
        return fmt::format("text, because line {} holds '{}'", line, shortened(word));
    }
    return {};
}

std::string howRead(const ColumnPlan& plan) {
    const CellKind kind = plan.census.kind;
    if (plan.info.type == DataType::String) {
        return whyText(plan.census);
    }
    if (plan.info.type == DataType::Float64 && kind.has(CellKind::LongInteger)) {
        return "float64, which rounds its long integers, because it also holds numbers that are not written as "
               "integers";
    }
    if (kind.has(CellKind::Grouped)) {
        return "numbers with marks between their thousands; if that is wrong, set its type or the decimal mark";
    }
    if (isInteger(plan.info.type) && kind.has(CellKind::LinedUp)) {
        return "integers, without the zero in front of some; if they are codes, set its type to string";
    }
    return {};
}

} // namespace

bool ColumnPlan::settle(const Text& text, const Spelling& spelling) {
    const auto before = std::tuple(info.type, info.shape, info.timeUnit, dateOrder, declared);
    const Example misfit = std::exchange(census.firstMisfit, {});
    const DateOrder order = spelling.dateOrder != DateOrder::Unknown ? spelling.dateOrder : orderShownBy(census.kind);
    const TimeUnit unit = census.kind.timeUnit;
    const bool mayFitNow = info.type == DataType::Time && (info.timeUnit != unit || dateOrder != order);
    if (declared != Declared::Not && misfit.line != 0 && !mayFitNow) {
        const std::string cause = fmt::format("'{}', which is not {}", shortened(misfit.text), info.fullTypeName());
        if (declared == Declared::ByUser) {
            fail("{}, line {}: column '{}' holds {}", text.name, misfit.line, info.name, cause);
        }
        doubt = fmt::format("line {} holds {}", misfit.line, cause);
        declared = Declared::Not;
        info.shape.clear();
        info.isRagged = false;
    }
    if (declared == Declared::Not) {
        info.type = inferType(census.kind);
    }
    if (info.type == DataType::Time) {
        info.timeUnit = unit;
        dateOrder = order;
    }
    return before != std::tuple(info.type, info.shape, info.timeUnit, dateOrder, declared);
}

std::optional<std::string> ColumnPlan::warning() const {
    const std::string how =
        !doubt.empty()              ? fmt::format("{}, because {}", typeName(info.type), doubt)
        : declared == Declared::Not ? howRead(*this)
        : info.type == DataType::Float64 && census.kind.has(CellKind::LongInteger) && declared == Declared::ByUser
            ? "float64, which rounds its long integers"
            : "";
    return how.empty() ? std::nullopt : std::optional(fmt::format("column '{}' is read as {}", info.name, how));
}

} // namespace milliard::csv
