#pragma once

#include "core/document/view_settings.h"
#include "widgets/look/colour_maps.h"

namespace milliard {

/// From a bin's value to its colour.
struct ColourScale {
    enum class Curve : std::uint8_t { Linear, Log, SquareRoot, Asinh };

    /// `spread` is a sorted sample of the values. Equalising redistributes the ramp by it.
    static ColourScale make(Interval limits, Stretch stretch, const Ramp& ramp, std::span<const double> spread);

    Interval limits{0, 1};
    Curve curve = Curve::Linear;
    /// How strongly a log or asinh curve bends.
    double bend = 1;
    Ramp ramp;

    /// From 0 to 1 between the limits.
    double positionOf(double value) const;
    double valueAt(double position) const;
    QRgb colourOf(double value) const;
    bool isLogarithmic() const { return curve == Curve::Log && limits.low > 0; }
};

} // namespace milliard
