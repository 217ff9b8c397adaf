#pragma once

#include "core/table/data_type.h"

#include <algorithm>

namespace milliard::csv {

/// What a cell could be. Kinds add up to what all the cells of a column could be, in any order.
/// Four bytes are returned in a register, which matters once for every cell.
struct CellKind {
    enum Mark : std::uint8_t {
        /// Blank, or a word for null.
        Missing = 1,
        Integer = 2,
        /// A number that is not written as an integer. One such as 12.0 fits integer types all the same.
        Real = 4,
        DecimalPoint = 8,
        DecimalComma = 16,
        /// A time that an int64 of nanoseconds cannot hold.
        DistantTime = 32,
        /// Neither missing nor a number.
        Word = 64,
        /// A whole number beyond 2^53, which a float64 may round.
        LongInteger = 128,
    };

    static constexpr std::uint16_t bit(DataType type) { return std::uint16_t{1} << static_cast<int>(type); }

    /// A bit for each DataType that can hold it. String can hold anything, and has none.
    std::uint16_t types = 0xffff;
    std::uint8_t marks = 0;
    TimeUnit timeUnit = TimeUnit::Day;

    bool fits(DataType type) const { return type == DataType::String || (types & bit(type)) != 0; }
    bool has(Mark mark) const { return (marks & mark) != 0; }
    bool isNumber() const { return has(Integer) || has(Real); }

    void add(CellKind other) {
        types &= other.types;
        marks |= other.marks;
        timeUnit = std::max(timeUnit, other.timeUnit);
    }
};

/// `text` has no padding.
CellKind kindOf(std::string_view text, bool allowDecimalComma);

} // namespace milliard::csv
