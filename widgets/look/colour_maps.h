#pragma once

#include "core/geometry/point.h"

#include <QColor>

#include <span>
#include <string_view>
#include <vector>

namespace milliard {

/// Opaque colours at even steps from a scale's low end to its high one.
using Ramp = std::vector<QRgb>;

inline constexpr int rampSize = 1024;

struct ColourMap {
    std::string_view name;
    std::vector<QRgb> stops;
    bool isDiverging = false;

    /// `part` lies within [0, 1], and may run backwards.
    Ramp ramp(Interval part = {0, 1}) const;
};

std::span<const ColourMap> colourMaps();

/// The first map, if there is none of that name.
const ColourMap& colourMapNamed(std::string_view name);

Ramp rampThrough(const std::vector<QColor>& colours);

} // namespace milliard
