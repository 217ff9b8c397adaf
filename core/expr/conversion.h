#pragma once

#include "core/expr/step.h"

namespace milliard {

/// These return `step`, or throw an Error that says what was needed.
StepPtr requireScalar(const StepPtr& step);
StepPtr requireNumber(const StepPtr& step);
StepPtr requireText(const StepPtr& step);

/// Integers, bools and times.
inline bool isExact(DataType type) {
    return !isFloat(type) && type != DataType::String;
}

/// Between numeric types. Fractions are cut off, and what an integer type cannot hold becomes null.
StepPtr convert(const StepPtr& step, DataType type);

inline StepPtr toFloat64(const StepPtr& step) {
    return convert(step, DataType::Float64);
}

/// To Float64, unless it is a float already: the kernels that bin read both.
StepPtr toFloat(const StepPtr& step);
/// Both as Float32 if they are that, and otherwise both as Float64.
std::vector<StepPtr> toLikeFloats(const StepPtr& first, const StepPtr& second);

/// An exact type as Int64, or as UInt64 if it is that already.
StepPtr widened(const StepPtr& step);

/// Integers as times that count `unit`.
StepPtr asTime(const StepPtr& ticks, TimeUnit unit);
/// Text that is no time, or is finer than `unit`, becomes null.
StepPtr parsedTime(const StepPtr& text, TimeUnit unit);

/// To Bool. An integer is true unless it is zero.
StepPtr toCondition(const StepPtr& step);

/// Converts all to one type that suits them, for functions that return one of their arguments.
std::vector<StepPtr> toCommonType(std::vector<StepPtr> steps);

} // namespace milliard
