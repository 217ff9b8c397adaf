#pragma once

#include "core/binning/bins.h"
#include "core/expr/expression.h"

#include <optional>

namespace milliard {

/// Bars from `first` to before `end`.
struct BarRun {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

/// A part of a filter that may pick whole bars of a histogram: a half-open range, or a list of texts.
struct Brush {
    /// The last few that `and` joins to the rest.
    static std::vector<Brush> allIn(const Expression& filter);

    /// Nothing unless it holds exactly the rows of some of these bars.
    std::optional<std::vector<BarRun>> barsAmong(const Bins& bars) const;

    Expression condition;
    /// What the bars would be of.
    Expression subject;
    /// The filter without it.
    std::optional<Expression> rest;
};

} // namespace milliard
