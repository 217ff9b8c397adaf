#include "widgets/drawing/colour_scale.h"

#include <cmath>

namespace milliard {

ColourScale ColourScale::make(Interval limits, Stretch stretch, const Ramp& ramp, std::span<const double> spread) {
    ColourScale scale{.limits = limits, .ramp = ramp};
    if (stretch == Stretch::Log || (stretch == Stretch::Equalised && limits.low > 0)) {
        // Bent by the limits' ratio it is a true logarithm. Limits that have none get three decades' worth.
        scale.bend = limits.low > 0 ? std::min(limits.high / limits.low, 1e30) : 1000;
        scale.curve = scale.bend < 1.01 ? Curve::Linear : Curve::Log;
    } else if (stretch == Stretch::SquareRoot) {
        scale.curve = Curve::SquareRoot;
    } else if (stretch == Stretch::Asinh) {
        scale.curve = Curve::Asinh;
        scale.bend = 50;
    }

    const auto rankOf = [&](double value) {
        return static_cast<double>(std::ranges::upper_bound(spread, value) - spread.begin());
    };
    const Interval ranks{rankOf(limits.low), rankOf(limits.high)};
    if (stretch == Stretch::Equalised && ranks.size() > 0) {
        for (int index = 0; index < rampSize; ++index) {
            const double share = ranks.fractionOf(rankOf(scale.valueAt((index + 1.0) / rampSize)));
            scale.ramp[index] = ramp[std::clamp(static_cast<int>(share * rampSize), 0, rampSize - 1)];
        }
    }
    return scale;
}

double ColourScale::positionOf(double value) const {
    const double share = std::clamp(limits.fractionOf(value), 0.0, 1.0);
    switch (curve) {
    case Curve::Log:
        return std::log1p(share * (bend - 1)) / std::log(bend);
    case Curve::SquareRoot:
        return std::sqrt(share);
    case Curve::Asinh:
        return std::asinh(share * bend) / std::asinh(bend);
    case Curve::Linear:
        break;
    }
    return share;
}

double ColourScale::valueAt(double position) const {
    switch (curve) {
    case Curve::Log:
        return limits.at(std::expm1(position * std::log(bend)) / (bend - 1));
    case Curve::SquareRoot:
        return limits.at(position * std::abs(position));
    case Curve::Asinh:
        return limits.at(std::sinh(position * std::asinh(bend)) / bend);
    case Curve::Linear:
        break;
    }
    return limits.at(position);
}

QRgb ColourScale::colourOf(double value) const {
    return ramp[std::clamp(static_cast<int>(positionOf(value) * rampSize), 0, rampSize - 1)];
}

} // namespace milliard
