#include "core/analysis/profile.h"

#include <cmath>

namespace milliard {
namespace {

/// `distinct` is sorted. Tries its smallest gap, rounded and as it is, and then round steps below that.
Quantum findQuantum(std::span<const double> distinct, DataType type) {
    constexpr std::size_t fewestToTell = 3;
    if (distinct.size() < fewestToTell) {
        return {isFloat(type) ? 0.0 : 1.0};
    }
    double gap = HUGE_VAL;
    for (std::size_t index = 1; index < distinct.size(); ++index) {
        gap = std::min(gap, distinct[index] - distinct[index - 1]);
    }
    // A float64 column often holds what was once float32, so both precisions get a try.
    const double magnitude = std::max(std::abs(distinct.front()), std::abs(distinct.back()));
    for (const double tolerance : {magnitude * 0x1p-44, magnitude * 0x1p-22}) {
        const double decade = std::pow(10.0, std::floor(std::log10(gap + tolerance)));
        const double evenGap =
            (distinct.back() - distinct.front()) / std::round((distinct.back() - distinct.front()) / gap);
        const double roundGap = std::round(10 * gap / decade) * decade / 10;
        for (const double step : {roundGap, evenGap, 5 * decade, 2 * decade, decade, decade / 10, decade / 100}) {
            const double offset = std::remainder(distinct.front(), step);
            const double origin = std::abs(offset) <= tolerance ? 0 : offset;
            const auto isOnStep = [&](double value) {
                return std::abs(std::remainder(value - origin, step)) <= tolerance;
            };
            if (step > 16 * tolerance && (isFloat(type) || step >= 1) && std::ranges::all_of(distinct, isOnStep)) {
                return {step, origin};
            }
        }
    }
    return {isFloat(type) ? 0.0 : 1.0};
}

} // namespace

Profile Profile::of(std::vector<double> sample, DataType type, double share) {
    if (sample.empty()) {
        return {};
    }
    std::ranges::sort(sample);
    const std::size_t tail = sample.size() / 1000;
    Profile profile{std::llround(static_cast<double>(sample.size()) / share),
                    {sample.front(), sample.back()},
                    {sample[tail], sample[sample.size() - 1 - tail]}};
    sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
    // Stand-ins for missing values, such as -9999, are off the step or too large for its precision.
    const std::size_t outermost = sample.size() / 50;
    profile.quantum = findQuantum(std::span(sample).subspan(outermost, sample.size() - 2 * outermost), type);
    return profile;
}

Interval Profile::firstRange() const {
    constexpr double barelyWider = 1.25;
    const Interval range = padded(bulk.size() == 0 || extremes.size() <= barelyWider * bulk.size() ? extremes : bulk);
    // The outermost values' bins should show whole.
    const double halfBin = std::min(quantum.step, range.size()) / 2;
    return {range.low - halfBin, range.high + halfBin};
}

Interval padded(Interval range) {
    const double padding =
        range.size() > 0 ? 0.03 * range.size() : std::max(0.05 * std::abs(range.low), range.low == 0 ? 1.0 : 0.0);
    return {range.low - padding, range.high + padding};
}

} // namespace milliard
