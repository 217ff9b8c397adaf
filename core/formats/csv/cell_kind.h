#pragma once

#include "core/formats/csv/dialect.h"

#include <algorithm>

namespace milliard::csv {

/// What a cell could be. Kinds add up to what all the cells of a column could be, in any order.
struct CellKind {
    enum Mark : std::uint32_t {
        /// Blank, or a word or symbol for null.
        Missing = 1 << 0,
        Symbol = 1 << 1,
        Integer = 1 << 2,
        /// A number that is not written as an integer. One such as 12.0 fits integer types all the same.
        Real = 1 << 3,
        /// Neither missing nor a number.
        Word = 1 << 4,
        DecimalMark = 1 << 5,
        Grouped = 1 << 6,
        /// A whole number beyond 2^53, which a float64 may round.
        LongInteger = 1 << 7,
        /// Two or three digits, of which one is a zero that may be there only to line them up, as in 05 and 040.
        LinedUp = 1 << 8,
        Unpadded = 1 << 9,
        /// A word for true or false has both. A single letter has one, since a column of nothing but F is no bool.
        True = 1 << 10,
        False = 1 << 11,
        /// A time that an int64 of nanoseconds cannot hold.
        DistantTime = 1 << 12,
        /// A date that is valid only if its day comes first, only if its month does, or either way.
        DayFirst = 1 << 13,
        MonthFirst = 1 << 14,
        EitherFirst = 1 << 15,
    };

    static constexpr std::uint16_t bit(DataType type) { return std::uint16_t{1} << static_cast<int>(type); }

    /// A bit for each of Bool, Int64, UInt64, Float64 and Time that can hold it.
    std::uint16_t types = 0xffff;
    std::uint32_t marks = 0;
    TimeUnit timeUnit = TimeUnit::Day;

    bool fits(DataType type) const { return (types & bit(type)) != 0; }
    bool has(Mark mark) const { return (marks & mark) != 0; }
    bool isNumber() const { return has(Integer) || has(Real); }
    /// Of a column: it has numbers, and nothing else but nulls.
    bool isNumeric() const { return isNumber() && !has(Word); }

    void add(CellKind other) {
        types &= other.types;
        marks |= other.marks;
        timeUnit = std::max(timeUnit, other.timeUnit);
    }
};

/// `text` has no padding.
CellKind kindOf(std::string_view text, const Spelling& spelling = {});

/// With either decimal mark.
bool looksLikeNumber(std::string_view text);

} // namespace milliard::csv
