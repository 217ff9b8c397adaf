#pragma once

#include "core/expr/expression.h"
#include "core/geometry/point.h"

namespace milliard {

/// Counts the values of many numbers at once, in bins that are narrow in each one's core and widen beyond it.
struct TalliesRequest {
    std::vector<Expression> expressions;
    /// One for each: finite, and not empty.
    std::vector<Interval> cores;
};

struct Tallies {
    std::int64_t rows = 0;
    /// For each expression, from low values to high. Rows that are in no bin are null.
    std::vector<std::vector<std::int64_t>> counts;
};

} // namespace milliard
