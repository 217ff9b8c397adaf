#pragma once

#include "core/sky/vector3.h"
#include "widgets/drawing/projection.h"
#include "widgets/session/asker.h"
#include "widgets/views/annotations.h"

namespace milliard {

/// What a view tells each of its layers.
struct LayerSetting {
    /// Rows that are drawn apart from the others.
    struct Group {
        std::string name;
        /// Resolved.
        std::optional<Expression> where;
        /// Of a selection.
        std::optional<QColor> colour;
    };

    ViewSettings view;
    TableState table;
    Inks inks;
    /// All rows, and then each visible selection.
    std::vector<Group> groups;

    /// Those, unless the layer has rows of its own. Each has its colour.
    std::vector<Group> groupsOf(const LayerSettings& layer, const TableState& source) const;
    QColor inkOf(const LayerSettings& layer) const { return layer.ink ? QColor(*layer.ink) : inks.text; }
    Expression resolved(const Expression& expression) const { return table.scope().resolve(expression); }
};

/// Where a layer's places fall at the moment of painting.
struct Placement {
    Projection projection;
    /// Only in a 3-D view.
    std::function<QPointF(const Vector3&)> pixelOf;
};

struct LayerDrawing {
    std::function<void(QPainter&, const Placement&)> paint = [](QPainter&, const Placement&) {};
    std::vector<LegendEntry> legend;
    QStringList problems;
};

/// The questions of one layer, and how their answers are drawn.
struct LayerPlan {
    std::vector<Query> queries;
    std::function<LayerDrawing(std::span<const Answer>)> draw;
};

/// Bins about `width` wide that cover `range`, and hold still during a pan.
EvenBins steadyBins(Interval range, double width);
/// The middle of one.
inline double centreOf(const Bins& bins, std::int64_t bin) {
    return (edgeOf(bins, bin) + edgeOf(bins, bin + 1)) / 2;
}
/// The value that `share` of the finite ones lie below; NaN without any.
double percentileOf(std::vector<double> values, double share);
/// The greatest of 1, 2 and 5 times a power of ten that is at most `value`.
double roundedDown(double value);
inline Ramp plainRamp(const QColor& colour) {
    return rampThrough({colour, colour});
}

} // namespace milliard
