#pragma once

#include "core/expr/conversion.h"
#include "core/expr/vector_maths.h"

#include <cmath>

/// Steps that compute in float64, so that a function supplies only its arithmetic.
namespace milliard {

inline StepPtr realStep(std::string_view name, maths::Unary function, const StepPtr& x) {
    return kernelStep(name, DataType::Float64, {toFloat64(x)}, [function](std::span<const Chunk> in, ChunkBuffer& out) {
        const std::span<double> result = out.values<double>(in[0].size);
        maths::apply(function, in[0].values<double>().data(), result.size(), result.data());
        return Chunk::of(result);
    });
}

inline StepPtr realStep(std::string_view name, maths::Binary function, const StepPtr& a, const StepPtr& b) {
    return kernelStep(name, DataType::Float64, {toFloat64(a), toFloat64(b)},
                      [function](std::span<const Chunk> in, ChunkBuffer& out) {
                          const std::span<double> result = out.values<double>(in[0].size);
                          maths::apply(function, in[0].values<double>().data(), in[1].values<double>().data(),
                                       result.size(), result.data());
                          return Chunk::of(result);
                      });
}

inline StepPtr realStep(std::string_view name, double (*function)(double), const StepPtr& x) {
    return kernelStep(name, DataType::Float64, {toFloat64(x)}, [function](std::span<const Chunk> in, ChunkBuffer& out) {
        const std::span<double> result = out.values<double>(in[0].size);
        std::ranges::transform(in[0].values<double>(), result.begin(), function);
        return Chunk::of(result);
    });
}

inline StepPtr realStep(std::string_view name, double (*function)(double, double), const StepPtr& a, const StepPtr& b) {
    return kernelStep(name, DataType::Float64, {toFloat64(a), toFloat64(b)},
                      [function](std::span<const Chunk> in, ChunkBuffer& out) {
                          const std::span<double> result = out.values<double>(in[0].size);
                          // The C library has pow(NaN, 0) = 1, but null must stay null.
                          std::ranges::transform(in[0].values<double>(), in[1].values<double>(), result.begin(),
                                                 [function](double x, double y) {
                                                     return std::isunordered(x, y) ? nullNumber : function(x, y);
                                                 });
                          return Chunk::of(result);
                      });
}

} // namespace milliard
