#include "core/base/split_mix.h"
#include "core/expr/function.h"
#include "core/expr/functions/real_steps.h"

#include <bit>
#include <numbers>

namespace milliard {
namespace {

using maths::Unary;

template <class Operation>
Function unary(const std::string& name, Operation operation, std::string help) {
    return {
        name, 1, 1, name + "(x)", std::move(help), [=](const Arguments& a) { return realStep(name, operation, a[0]); }};
}

/// Leaves integers as they are, rather than pass them through a double.
Function rounding(const std::string& name, Unary operation, std::string help) {
    return {name, 1, 1, name + "(x)", std::move(help), [=](const Arguments& a) {
                return isExact(a[0]->type) ? widened(a[0]) : realStep(name, operation, a[0]);
            }};
}

Function scaling(const std::string& name, double factor, std::string help) {
    return {name, 1, 1, name + "(x)", std::move(help), [=](const Arguments& a) {
                return callStep("*", {a[0], constantStep(factor)});
            }};
}

StepPtr absolute(const Arguments& a) {
    if (a[0]->type == DataType::UInt64) {
        return requireScalar(a[0]);
    }
    return isExact(a[0]->type) ? callStep("max", {a[0], callStep("-", a)}) : realStep("abs", Unary::Abs, a[0]);
}

double sign(double x) {
    return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x);
}

Chunk scrambled(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<double> results = output.values<double>(inputs[0].size);
    for (std::size_t row = 0; row < results.size(); ++row) {
        const auto seed = std::bit_cast<std::uint64_t>(inputs[1].values<double>()[row]);
        const std::uint64_t bits = split_mix::at(inputs[0].values<std::uint64_t>()[row], split_mix::mixed(seed));
        results[row] = inputs[0].isNull(row) ? nullNumber : std::ldexp(static_cast<double>(bits >> 11), -53);
    }
    return Chunk::of(results);
}

} // namespace

std::vector<Function> mathsFunctions() {
    constexpr double pi = std::numbers::pi;
    return {
        {"abs", 1, 1, "abs(x)", "absolute value", absolute},
        unary("sign", sign, "−1, 0 or 1"),
        rounding("floor", Unary::Floor, "the whole number at or below x"),
        rounding("ceil", Unary::Ceil, "the whole number at or above x"),
        rounding("round", Unary::Round, "the nearest whole number; halves go to the even one"),
        {"random", 2, 2, "random(id, seed)", "from 0 up to 1, and always the same for one integer and seed",
         [](const Arguments& a) {
             return kernelStep("random", DataType::Float64, {widened(a[0]), toFloat64(a[1])}, scrambled);
         }},
        unary("sqrt", Unary::Sqrt, "square root"),
        unary("cbrt", ::cbrt, "cube root"),
        {"hypot", 2, 2, "hypot(x, y)", "sqrt(x^2 + y^2), without overflow",
         [](const Arguments& a) { return realStep("hypot", ::hypot, a[0], a[1]); }},
        unary("exp", Unary::Exp, "e to the power x"),
        unary("ln", Unary::Log, "natural logarithm"),
        unary("log", Unary::Log, "natural logarithm"),
        unary("log2", Unary::Log2, "logarithm to base 2"),
        unary("log10", Unary::Log10, "logarithm to base 10"),
        {"pi", 0, 0, "pi()", "π; plain pi works too, unless a column has that name",
         [](const Arguments&) { return constantStep(std::numbers::pi); }},
        scaling("radians", pi / 180, "degrees to radians"),
        scaling("degrees", 180 / pi, "radians to degrees"),
        {"wrap", 2, 2, "wrap(angle, end)", "an angle in degrees, moved by whole turns into [end − 360, end)",
         [](const Arguments& a) { return realStep("wrap", maths::Binary::Wrap, a[0], a[1]); }},
        unary("sin", Unary::Sin, "sine of radians"),
        unary("cos", Unary::Cos, "cosine of radians"),
        unary("tan", ::tan, "tangent of radians"),
        unary("asin", ::asin, "inverse sine, in radians"),
        unary("acos", ::acos, "inverse cosine, in radians"),
        unary("atan", ::atan, "inverse tangent, in radians"),
        {"atan2", 2, 2, "atan2(y, x)", "the angle of the point (x, y), in radians",
         [](const Arguments& a) { return realStep("atan2", ::atan2, a[0], a[1]); }},
        unary("sinh", ::sinh, "hyperbolic sine"),
        unary("cosh", ::cosh, "hyperbolic cosine"),
        unary("tanh", ::tanh, "hyperbolic tangent"),
        unary("asinh", ::asinh, "inverse hyperbolic sine"),
        unary("acosh", ::acosh, "inverse hyperbolic cosine"),
        unary("atanh", ::atanh, "inverse hyperbolic tangent"),
    };
}

} // namespace milliard
