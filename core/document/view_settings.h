#pragma once

#include "core/binning/grid.h"
#include "core/document/script_word.h"

#include <array>

namespace milliard {

enum class TableId : int {};
enum class ViewId : int {};

enum class Direction : std::uint8_t { X, Y };

struct AxisSettings {
    Expression expression;
    bool isLog = false;
    bool isFlipped = false;
    /// The angle, in degrees, at which a longitude is cut.
    std::optional<double> wrapPoint;

    /// The value before any logarithm is taken.
    Expression unscaled() const;
    /// What the axis is linear in. Limits and regions are kept in it.
    Expression coordinate() const;
    /// The coordinate, except that what a log axis cannot show lies outside every grid instead of being null.
    Expression binned() const;

    double valueAt(double coordinate) const;
    double coordinateOf(double value) const;

    std::string script() const;
};

enum class Stretch : std::uint8_t { Log, Linear, SquareRoot, Asinh, Equalised };

std::string_view stretchName(Stretch stretch);

inline constexpr std::array<std::string_view, 6> colourMapNames{"magma",   "viridis", "plasma",
                                                                "cividis", "grey",    "cool-warm"};

struct DensitySettings {
    Statistic statistic;
    /// Bins with fewer rows are left empty.
    int minimumCount = 1;
    std::string colourMap = "magma";
    Stretch stretch = Stretch::Log;
    /// Without them, the limits follow the bins in view.
    std::optional<Interval> colourLimits;
    bool hasEqualAspect = false;
    /// Of the polynomial that is fitted to each layer and drawn over it.
    std::optional<int> fitDegree;
    /// Of y, before any logarithm.
    std::optional<Expression> fitError;
};

struct HistogramSettings {
    /// Steps along 1, 2, 5, 10 from the width that suits the range.
    int widthSteps = 0;
    bool hasLogCounts = false;
    bool isCumulative = false;
    bool isNormalised = false;
    std::optional<Expression> weight;
};

struct ViewSettings {
    enum class Kind : std::uint8_t { Density, Histogram };

    ViewId id{};
    TableId table{};
    Kind kind = Kind::Density;
    AxisSettings x;
    /// Unused by a histogram.
    AxisSettings y;
    DensitySettings density;
    HistogramSettings histogram;

    bool isDensity() const { return kind == Kind::Density; }
    AxisSettings& axis(Direction direction) { return direction == Direction::X ? x : y; }
    const AxisSettings& axis(Direction direction) const { return direction == Direction::X ? x : y; }
    /// Those that have an expression.
    std::vector<Direction> directions() const;

    void forEachExpression(const std::function<void(Expression&)>& visit);

    /// All settings as the words of a script's line.
    std::string script() const;
    bool operator==(const ViewSettings& other) const { return id == other.id && script() == other.script(); }
};

} // namespace milliard
