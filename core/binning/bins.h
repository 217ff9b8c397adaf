#pragma once

#include "core/geometry/point.h"
#include "core/table/value.h"

#include <cmath>

namespace milliard {

/// numpy's bins: edge i is `low + i * step`, and the last bin ends at `high` and includes it.
struct EvenBins {
    double low = 0;
    double high = 1;
    std::int64_t count = 1;

    double edge(std::int64_t index) const;
};

/// The spacing of values that all lie at `origin + n * step`. A step of 0 stands for a continuum.
struct Quantum {
    double step = 0;
    double origin = 0;

    /// The value that parts step `n` from the one below; for a continuum, `n` itself.
    double edge(double n) const { return step > 0 ? origin + (n - 0.5) * step : n; }
    /// What goes on the lattice: the number of the step that holds `value`; for a continuum, the value itself.
    double coordinateOf(double value) const {
        if (!(step > 0)) {
            return value;
        }
        const double guess = std::floor((value - origin) / step + 0.5);
        return guess - (value < edge(guess) ? 1 : 0) + (value >= edge(guess + 1) ? 1 : 0);
    }
};

/// Half-open bins 2^level wide, counted from zero, so that levels nest and bins hold still during a pan.
/// With a quantum the unit is its step, and edges fall midway between values, so that no stripes appear.
struct LatticeBins {
    int level = 0;
    std::int64_t first = 0;
    std::int64_t count = 1;
    Quantum quantum;

    /// The finest bins that are at least `narrowest` wide and cover `range`.
    static LatticeBins covering(Interval range, double narrowest, Quantum quantum = {});

    /// A view may draw sparse counts in bins up to 2^this times as wide.
    static constexpr int mostCoarsening = 3;
    /// For a view that shows `range` in at most `mostBins`.
    static LatticeBins forView(Interval range, double mostBins, Quantum quantum) {
        return covering(range, range.size() / mostBins, quantum).alignedTo(mostCoarsening);
    }

    double edge(std::int64_t index) const;
    /// The bins 2^levels times as wide that cover these.
    LatticeBins coarsened(int levels) const;
    /// Extended so that coarsened(levels) has the same ends.
    LatticeBins alignedTo(int levels) const;
};

/// A histogram's half-open bins, `digit * 10^exponent` wide and counted from zero. An edge is the number that its
/// decimal spelling means for the column, so a bar holds exactly the rows that its range selects.
struct RoundBins {
    int digit = 1;
    int exponent = 0;
    std::int64_t first = 0;
    std::int64_t count = 1;

    double edge(std::int64_t index) const;
};

/// `width` whole numbers in each bin, from `first` on. Exact in all 64 bits.
struct IntegerBins {
    std::int64_t first = 0;
    std::int64_t width = 1;
    std::int64_t count = 1;

    /// Midway between two whole numbers.
    double edge(std::int64_t index) const;
};

/// One bin for each listed text. Other values are outside.
struct CategoryBins {
    std::vector<std::string> names;

    /// Bin i is drawn around i.
    static double edge(std::int64_t index) { return static_cast<double>(index) - 0.5; }
};

using Bins = std::variant<EvenBins, LatticeBins, RoundBins, IntegerBins, CategoryBins>;

std::int64_t binCount(const Bins& bins);
double edgeOf(const Bins& bins, std::int64_t index);

/// The bin that holds `coordinate`: -1 below the first, binCount above the last.
std::int64_t binAt(const Bins& bins, double coordinate);

} // namespace milliard
