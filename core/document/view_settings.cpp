#include "core/document/view_settings.h"

#include "core/select/region.h"

#include <array>
#include <cmath>

namespace milliard {
namespace {

std::string scriptOf(const DensitySettings& density) {
    const std::optional<Interval>& limits = density.colourLimits;
    return fmt::format(" stat {} minimum {} colours {} stretch {}", scriptWord(density.statistic.text()),
                       density.minimumCount, scriptWord(density.colourMap), scriptWord(stretchName(density.stretch))) +
           (limits ? fmt::format(" limits {} {}", limits->low, limits->high) : "") +
           scriptFlag(density.hasEqualAspect, "equal-aspect") +
           (density.fitDegree ? fmt::format(" fit {}", *density.fitDegree) : "") +
           scriptOption("error", density.fitError);
}

std::string scriptOf(const HistogramSettings& histogram) {
    return fmt::format(" width {}", histogram.widthSteps) + scriptFlag(histogram.hasLogCounts, "log-counts") +
           scriptFlag(histogram.isCumulative, "cumulative") + scriptFlag(histogram.isNormalised, "normalised") +
           scriptOption("weight", histogram.weight);
}

} // namespace

Expression AxisSettings::unscaled() const {
    if (!wrapPoint) {
        return expression;
    }
    return Expression::call("wrap", {expression, Expression::parse(fmt::format("{}", *wrapPoint))});
}

Expression AxisSettings::coordinate() const {
    return isLog ? Expression::call("log10", {unscaled()}) : unscaled();
}

Expression AxisSettings::binned() const {
    return isLog ? clampedLog(unscaled()) : unscaled();
}

double AxisSettings::valueAt(double coordinate) const {
    return isLog ? std::pow(10.0, coordinate) : coordinate;
}

double AxisSettings::coordinateOf(double value) const {
    return isLog ? std::log10(value) : value;
}

std::string AxisSettings::script() const {
    return scriptWord(expression.text()) + scriptFlag(isLog, "log") + scriptFlag(isFlipped, "flip") +
           (wrapPoint ? fmt::format(" wrap {}", *wrapPoint) : "");
}

std::string_view stretchName(Stretch stretch) {
    constexpr std::array<std::string_view, 5> names{"log", "linear", "square root", "asinh", "equalised"};
    return names.at(static_cast<std::size_t>(stretch));
}

std::vector<Direction> ViewSettings::directions() const {
    return isDensity() ? std::vector{Direction::X, Direction::Y} : std::vector{Direction::X};
}

void ViewSettings::forEachExpression(const std::function<void(Expression&)>& visit) {
    for (const Direction direction : directions()) {
        visit(axis(direction).expression);
    }
    std::ranges::for_each(density.statistic.arguments, visit);
    for (std::optional<Expression>* extra : {&histogram.weight, &density.fitError}) {
        if (*extra) {
            visit(**extra);
        }
    }
}

std::string ViewSettings::script() const {
    return isDensity() ? fmt::format("density x {} y {}{}", x.script(), y.script(), scriptOf(density))
                       : fmt::format("histogram x {}{}", x.script(), scriptOf(histogram));
}

} // namespace milliard
