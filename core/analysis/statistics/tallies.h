#pragma once

#include "core/expr/expression.h"
#include "core/geometry/point.h"

#include <optional>

namespace milliard {

/// Counts the values of many numbers at once, in bins that are narrow in each one's core and widen beyond it.
struct TalliesRequest {
    std::vector<Expression> expressions;
    /// One for each: finite, and not empty.
    std::vector<Interval> cores;
    /// The rows where it is true are counted apart as well, at no cost, where a second query would read the columns
    /// again.
    std::optional<Expression> condition;
};

struct Tallies {
    std::int64_t rows = 0;
    /// For each expression, from low values to high. Rows that are in no bin are null.
    std::vector<std::vector<std::int64_t>> counts;
    /// The same for the rows that meet the condition, if there is one.
    std::int64_t rowsWhereTrue = 0;
    std::vector<std::vector<std::int64_t>> countsWhereTrue;
};

} // namespace milliard
