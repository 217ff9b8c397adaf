#pragma once

#include "core/expr/expression.h"
#include "core/expr/step.h"
#include "core/geometry/point.h"
#include "core/table/schema.h"

#include <cmath>

namespace milliard {

/// What is known of an expression over some rows. It may claim more than they hold.
struct Extent {
    Interval values{HUGE_VAL, -HUGE_VAL};
    bool mayBeNull = false;

    void add(double value) { merge(std::isnan(value) ? Extent{.mayBeNull = true} : Extent{{value, value}}); }
    void merge(const Extent& other) {
        values = {std::min(values.low, other.values.low), std::max(values.high, other.values.high)};
        mayBeNull |= other.mayBeNull;
    }
};

/// What a condition may come to. The default is to know nothing.
struct Verdict {
    bool mayBeTrue = true;
    bool mayBeFalse = true;
    bool mayBeNull = true;

    bool isAlwaysTrue() const { return !mayBeFalse && !mayBeNull; }
};

/// Decides a condition for many rows at once, from the extents of the expressions that it tests. It understands logic,
/// comparisons with constants and regions, and says of anything else that it may come to anything.
class Judge {
public:
    /// Says at which place an expression's extent will be given, if at all.
    using SlotFinder = std::function<std::optional<std::size_t>(const StepPtr& subject)>;
    using Test = std::function<Verdict(std::span<const Extent>)>;

    /// `condition` must compile.
    Judge(const Expression& condition, const TableInfo& table, const SlotFinder& slotOf);

    /// It needs no extent, so its verdict is always the same.
    bool isBlind() const { return m_isBlind; }

    Verdict operator()(std::span<const Extent> extents) const { return m_test(extents); }

private:
    bool m_isBlind = true;
    Test m_test;
};

} // namespace milliard
