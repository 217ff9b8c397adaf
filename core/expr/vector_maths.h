#pragma once

#include "core/geometry/point.h"

#include <cstddef>
#include <cstdint>

/// SIMD maths on doubles. A value's result does not depend on its place in the array, and NaN gives NaN.
namespace milliard::maths {

enum class Unary : std::uint8_t { Abs, Sqrt, Floor, Ceil, Round, Exp, Log, Log2, Log10, Sin, Cos };
enum class Binary : std::uint8_t { Add, Subtract, Multiply, Divide, Wrap };

void apply(Unary function, const double* x, std::size_t count, double* result);
void apply(Binary function, const double* a, const double* b, std::size_t count, double* result);

/// Lists the places of the points within `box`, and returns how many there are. `places` needs room for `count`.
std::size_t findInBox(const double* x, const double* y, std::size_t count, const Box& box, std::uint64_t* places);

/// Changes whenever any function's results might: with the kernels' version, and with the instruction set in use.
std::int64_t kernelIdentity();

/// Whether the kernels run on an instruction set with vectors.
bool hasVectors();

} // namespace milliard::maths
