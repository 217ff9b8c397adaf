#pragma once

#include "core/expr/expression.h"
#include "core/expr/step.h"

// `in_rows` is the one function whose value depends on where a row is. So it means nothing on a sample, on groups, or
// on a piece of a stream.
namespace milliard {

inline constexpr std::string_view rowListFunction = "in_rows";

/// True for just these rows, which are in rising order.
Expression inRows(std::span<const std::int64_t> rows);
bool listsRows(const Expression& expression);

/// Throws Error unless `list` is constant text, such as '0 5-9'.
StepPtr rowListStep(const StepPtr& list);

} // namespace milliard
