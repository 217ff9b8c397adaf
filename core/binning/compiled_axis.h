#pragma once

#include "core/binning/grid.h"
#include "core/binning/ruler.h"
#include "core/expr/step.h"
#include "core/table/schema.h"

namespace milliard {

/// Every kind of axis, and any number of them, comes down to floats and a Ruler, so one kernel serves all grids.
struct CompiledAxis {
    StepPtr coordinate;
    std::shared_ptr<const Ruler> ruler;
};

/// Throws Error.
CompiledAxis compileAxis(const Axis& axis, const TableInfo& table);

/// Each row's bin as a float64; minus infinity outside, and NaN for null.
StepPtr binNumbers(const CompiledAxis& axis);

/// One axis whose bins are the cells of two.
CompiledAxis foldAxes(const CompiledAxis& slow, const CompiledAxis& fast);

} // namespace milliard
