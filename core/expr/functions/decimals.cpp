// Rounding to decimal places. A float counts as the decimal that it prints as, so 1.15 is cut to 1.15 and not 1.14.

#include "core/expr/conversion.h"
#include "core/expr/function.h"

#include <algorithm>
#include <cmath>

namespace milliard {
namespace {

template <class Real>
double toPlaces(Real value, double places, bool rounds) {
    const double scale = std::pow(10.0, std::abs(places));
    const auto unscaled = [&](double steps) { return places < 0 ? steps * scale : steps / scale; };
    const Real size = std::abs(value);
    const auto isReached = [&](double steps) { return static_cast<Real>(unscaled(steps)) <= size; };

    double steps = std::floor(places < 0 ? size / scale : size * scale);
    if (!(steps < std::ldexp(1.0, std::numeric_limits<Real>::digits - 2))) {
        return std::isnan(places) ? nullNumber : value;
    }
    steps += isReached(steps + 1) ? 1 : isReached(steps) ? 0 : -1;
    return std::copysign(unscaled(steps + (rounds && isReached(steps + 0.5) ? 1 : 0)), value) + 0.0;
}

StepPtr ofWhole(const StepPtr& whole, const StepPtr& places, bool rounds) {
    const StepPtr none = constantStep(std::int64_t{0});
    const StepPtr step = callStep(
        "int",
        {callStep("round", {callStep("^", {constantStep(10.0), callStep("max", {callStep("-", {places}), none})})})});
    const StepPtr rest = callStep("fmod", {whole, step});
    const StepPtr cut = callStep("-", {whole, rest});
    return rounds ? callStep("+", {cut, callStep("*", {callStep("div", {callStep("+", {rest, rest}), step}), step})})
                  : cut;
}

Function toDecimals(const std::string& name, bool rounds, std::string help) {
    const Kernel kernel = [rounds](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> results = output.values<double>(inputs[0].size);
        for (std::size_t row = 0; row < results.size(); ++row) {
            const double places = std::trunc(std::clamp(inputs[1].values<double>()[row], -300.0, 300.0));
            results[row] = inputs[0].type == DataType::Float32
                               ? toPlaces(inputs[0].values<float>()[row], places, rounds)
                               : toPlaces(inputs[0].values<double>()[row], places, rounds);
        }
        return Chunk::of(results);
    };
    return {name, 2, 2, name + "(x, places)", std::move(help), [=](const Arguments& a) {
                if (!isExact(a[0]->type)) {
                    return kernelStep(name, DataType::Float64, {toFloat(a[0]), toFloat64(a[1])}, kernel);
                }
                return toDouble(a[1]->constant.value_or(Value())) >= 0 ? widened(a[0])
                                                                       : ofWhole(a[0], callStep("int", {a[1]}), rounds);
            }};
}

} // namespace

std::vector<Function> decimalFunctions() {
    return {toDecimals("round_to", true, "x to so many decimal places; halves go away from zero"),
            toDecimals("truncate", false, "x cut off after so many decimal places")};
}

} // namespace milliard
