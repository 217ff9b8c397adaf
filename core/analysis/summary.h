#pragma once

#include "core/expr/expression.h"

namespace milliard {

/// With no expressions, it only counts rows.
struct SummaryRequest {
    std::vector<Expression> expressions;
};

/// Of the values that are not null. Bools count as 0 and 1.
struct ColumnSummary {
    std::int64_t count = 0;
    Value min;
    Value max;
    double mean = nullNumber;
    /// The population's.
    double deviation = nullNumber;
};

struct Summary {
    std::int64_t rows = 0;
    std::vector<ColumnSummary> columns;
};

} // namespace milliard
