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
           scriptOption("error", density.fitError) + scriptOption("category", density.category) +
           (density.comparison ? fmt::format(" {} {}, {}", scriptName(contrastNames, density.comparison->contrast),
                                             scriptWord(density.comparison->rows.text()),
                                             scriptWord(density.comparison->background.text()))
                               : "") +
           (density.binPixels > 0 ? fmt::format(" bin {}", density.binPixels) : "") +
           scriptFlag(!density.showsBins, "no-bins") + scriptOption("colour-label", density.colourLabel);
}

} // namespace

std::string directionName(Direction direction) {
    const int place = static_cast<int>(direction);
    return place < 3 ? std::string(1, "xyz"[place]) : fmt::format("x{}", place + 1);
}

Statistic resolvedIn(const Scope& scope, Statistic statistic) {
    for (Expression& argument : statistic.arguments) {
        argument = scope.resolve(argument);
    }
    return statistic;
}

std::string unitOf(const Scope& scope, const Statistic& statistic) {
    using enum Statistic::Kind;
    const bool isOther = statistic.kind == Count || statistic.kind == Variance || statistic.kind == Covariance ||
                         statistic.kind == Correlation;
    return isOther ? "" : scope.describe(statistic.arguments[0]).unit;
}

void DensitySettings::colourBy(const Statistic& newStatistic, const std::optional<Expression>& newCategory,
                               const std::optional<Comparison>& newComparison) {
    const auto hasMiddle = [this] { return comparison || statistic.kind == Statistic::Kind::Correlation; };
    const auto isRatio = [this] { return comparison && comparison->contrast == Contrast::Ratio; };
    const bool hadMiddle = hasMiddle();
    const bool spannedDecades = isCount() || isRatio();
    // Two rows always have a correlation of ±1.
    const auto leastRows = [](const Statistic& of) { return of.kind == Statistic::Kind::Correlation ? 10 : 1; };
    minimumCount = minimumCount == leastRows(statistic) ? leastRows(newStatistic) : minimumCount;
    statistic = newStatistic;
    category = newCategory;
    comparison = newComparison;
    if (spannedDecades != (isCount() || isRatio())) {
        stretch = spannedDecades ? Stretch::Linear : Stretch::Log;
    }
    if (hadMiddle != hasMiddle()) {
        colourMap = hadMiddle ? colourMapNames.front() : colourMapNames.back();
    }
    colourLimits.reset();
}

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
           (wrapPoint ? fmt::format(" wrap {}", *wrapPoint) : "") + scriptOption("label", label);
}

std::string_view stretchName(Stretch stretch) {
    constexpr std::array<std::string_view, 5> names{"log", "linear", "square root", "asinh", "equalised"};
    return names.at(static_cast<std::size_t>(stretch));
}

AxisSettings& ViewSettings::axis(Direction direction) {
    return direction == Direction::X   ? x
           : direction == Direction::Y ? y
                                       : more.at(static_cast<std::size_t>(direction) - 2);
}

const AxisSettings& ViewSettings::axis(Direction direction) const {
    return direction == Direction::X   ? x
           : direction == Direction::Y ? y
                                       : more.at(static_cast<std::size_t>(direction) - 2);
}

std::vector<Direction> ViewSettings::directions() const {
    std::vector<Direction> all;
    while (all.size() < (hasOneAxis() ? 1 : 2 + more.size())) {
        all.push_back(static_cast<Direction>(all.size()));
    }
    return all;
}

void ViewSettings::forEachExpression(const std::function<void(Expression&)>& visit) {
    for (const Direction direction : directions()) {
        visit(axis(direction).expression);
    }
    std::ranges::for_each(density.statistic.arguments, visit);
    for (std::optional<Expression>* extra : {&histogram.weight, &density.fitError, &density.category}) {
        if (*extra) {
            visit(**extra);
        }
    }
    if (density.comparison) {
        visit(density.comparison->rows);
        visit(density.comparison->background);
    }
    for (LayerSettings& layer : layers) {
        if (!layer.table) {
            layer.forEachExpression(visit);
        }
    }
}

std::string ViewSettings::script() const {
    std::string words(kind->name);
    for (const Direction direction : directions()) {
        words += (!isList()                   ? " " + directionName(direction)
                  : direction == Direction::X ? ""
                                              : ",") +
                 " " + axis(direction).script();
    }
    words += hasColours() ? scriptOf(density) : "";
    words += kind->write != nullptr ? kind->write(*this) : "";
    words += scriptOption("title", title);
    for (const LayerSettings& layer : layers) {
        words += layer.script();
    }
    return words;
}

} // namespace milliard
