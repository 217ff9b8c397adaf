#pragma once

#include "core/binning/bins.h"

namespace milliard {

struct HistogramWish {
    Interval range;
    /// About how many bars should span the range.
    double bars = 100;
    /// Steps along 1, 2, 5, 10 from the width that would give them.
    int widthSteps = 0;
    Quantum quantum;
    bool isInteger = false;
};

/// Bins of a round width that cover the range. They count from zero, so their edges hold still during a pan.
Bins histogramBins(const HistogramWish& wish);

} // namespace milliard
