#pragma once

#include "core/expr/expression.h"
#include "core/geometry/point.h"
#include "core/table/schema.h"

#include <optional>

namespace milliard::checking {

/// The values that a coordinate on the sky can have.
struct CoordinateRange {
    /// In the column's unit, ends included.
    Interval range;
    /// Such as "a declination outside -90 to 90 deg".
    std::string fault;
    /// Only a name of a letter or two makes it a coordinate, and that may as well mean something else.
    bool isGuess = false;

    /// Nothing for any other column. `table` is the one that it is in.
    static std::optional<CoordinateRange> of(const ColumnInfo& column, const TableInfo& table);

    Expression isOutside(const std::string& column) const;
};

} // namespace milliard::checking
