// Layers that draw single rows: markers, and lines through them.

#include "core/base/limits.h"
#include "widgets/drawing/colour_scale.h"
#include "widgets/drawing/markers.h"
#include "widgets/drawing/strokes.h"
#include "widgets/look/wording.h"
#include "widgets/views/layers/plane_plans.h"

#include <QPainter>

namespace milliard {
namespace {

using Group = LayerSetting::Group;
using Part = LayerSettings::Part;
using Columns = std::map<Part, std::vector<double>>;

Columns columnsOf(const Page& page, const std::vector<Part>& parts) {
    Columns columns;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        std::vector<double>& values = columns[parts[index]];
        for (std::size_t row = 0; row < page.values.rows; ++row) {
            values.push_back(toDouble(valueAt(page.values.columns[index], row)));
        }
    }
    return columns;
}

/// Holds for the rows in and near a range, and stays the same during a small pan.
Expression isNear(const Expression& coordinate, Interval range) {
    const EvenBins near = steadyBins(range.scaled(1.1, range.centre()), range.size() / 4);
    return Region::range(coordinate, near.low, near.high).condition();
}

/// One group's rows, in the view's coordinates.
struct Scatter {
    QColor colour;
    Markers markers;
    std::vector<Point> line;
    /// Each row's, by the marker's place.
    std::vector<std::pair<Point, Point>> bars;
    std::vector<Markers::Marker> upperLimits;

    void paint(QPainter& painter, const Projection& projection, const Inks& inks) const {
        const QRectF near = projection.area.adjusted(-8, -8, 8, 8);
        painter.setPen(QPen(translucent(colour, 0.75), 1));
        for (const auto& [from, to] : bars) {
            for (const QPolygonF& part :
                 partsWithin(QPolygonF({projection.pixelOf(from), projection.pixelOf(to)}), near)) {
                painter.drawPolyline(part);
            }
        }
        markers.paint(painter, projection);
        const QPointF down(0, std::copysign(12, projection.upwards.size()));
        for (const Markers::Marker& limit : upperLimits) {
            const QPointF top = projection.pixelOf(limit.place);
            paintLines(painter, arrowBetween(top, top + down) << QPolygonF({top - QPointF(3, 0), top + QPointF(3, 0)}),
                       QColor(limit.colour), 1.1, inks);
        }
        paintLines(painter, {pixelsOf(line, projection)}, colour, line.size() > 500 ? 1 : 1.6, inks);
    }
};

class RowsDrawer {
public:
    RowsDrawer(LayerSettings layer, const PlaneSetting& plane, const TableState& source)
        : m_layer(std::move(layer)), m_x(plane.view.x), m_y(plane.view.y), m_inks(plane.inks),
          m_groups(plane.groupsOf(m_layer, source)), m_source(m_layer.table ? qt(source.title) : QString()) {
        m_x.expression = m_layer.part(Part::X).value_or(m_x.expression);
        m_y.expression = m_layer.part(Part::Y).value_or(m_y.expression);
        for (const Part part : {Part::Colour, Part::Size, Part::XError, Part::YError, Part::UpperLimit}) {
            if (m_layer.part(part)) {
                m_parts.push_back(part);
            }
        }
    }

    std::vector<Query> queries(const TableState& source, const Box& viewport) const {
        const Scope scope = source.scope();
        PageRequest request{.expressions = {scope.resolve(m_x.unscaled()), scope.resolve(m_y.unscaled())},
                            .count = mostRows()};
        for (const Part part : std::span(m_parts).subspan(2)) {
            request.expressions.push_back(scope.resolve(*m_layer.part(part)));
        }
        if (isLine()) {
            request.order = SortKey{scope.resolve(m_layer.part(Part::Order).value_or(m_x.unscaled()))};
        }
        // A line in another order may leave the view and come back, so it needs all of its rows.
        std::optional<Expression> near;
        if (source.info().rows > mostRows() && !m_layer.part(Part::Order)) {
            near = isNear(scope.resolve(m_x.coordinate()), viewport.x);
            near =
                isLine() ? near : Expression::call("and", {*near, isNear(scope.resolve(m_y.coordinate()), viewport.y)});
        }
        std::vector<Query> queries;
        queries.reserve(m_groups.size());
        for (const Group& group : m_groups) {
            queries.push_back({source.table,
                               group.where && near ? Expression::call("and", {*group.where, *near})
                               : near              ? near
                                                   : group.where,
                               request});
        }
        return queries;
    }

    LayerDrawing operator()(std::span<const Answer> answers) const {
        LayerDrawing drawing;
        auto scatters = std::make_shared<std::vector<Scatter>>();
        std::optional<Scales> scales;
        for (std::size_t index = 0; index < m_groups.size(); ++index) {
            const Page& page = *answers[index].as<Page>();
            if (page.total > mostRows()) {
                drawing.problems << QString("%1 are too many for %2, which can have %3; zoom in, or choose its rows")
                                        .arg(rowsText(page.total), isLine() ? "a line" : "a layer of markers",
                                             countText(mostRows()));
                continue;
            }
            const Columns columns = columnsOf(page, m_parts);
            if (!scales) {
                scales = scalesFor(columns, drawing.legend);
            }
            scatters->push_back(scatterOf(columns, *scales, m_groups[index]));
        }
        if (!m_source.isEmpty()) {
            drawing.legend.push_back({m_source, plainRamp(*m_groups[0].colour), 20});
        }
        drawing.paint = [scatters, inks = m_inks](QPainter& painter, const Placement& placement) {
            for (const Scatter& scatter : *scatters) {
                scatter.paint(painter, placement.projection, inks);
            }
        };
        return drawing;
    }

private:
    struct Scales {
        ColourScale colour;
        Interval size;
    };

    bool isLine() const { return m_layer.kind == LayerSettings::Kind::Line; }
    std::int64_t mostRows() const { return isLine() ? limits::lineRows : limits::markerRows; }

    Scales scalesFor(const Columns& columns, std::vector<LegendEntry>& legend) const {
        const auto rangeOf = [&](Part part, const QString& lead, const Ramp& ramp) {
            if (!columns.contains(part)) {
                return Interval{0, 1};
            }
            const Interval range{percentileOf(columns.at(part), 0.01), percentileOf(columns.at(part), 0.99)};
            legend.push_back({lead + qt(m_layer.part(part)->text()) + "  " +
                                  (std::isnan(range.low) ? "null"
                                   : range.size() == 0   ? numberText(range.low, 6)
                                                         : resolvedText(range.low, range.size() / 50) + " to " +
                                                             resolvedText(range.high, range.size() / 50)),
                              ramp});
            return range.size() > 0 ? range : std::isnan(range.low) ? Interval{0, 1} : padded(range);
        };
        const Ramp ramp = colourMapNamed("viridis").ramp(m_inks.isDark ? Interval{0.15, 1} : Interval{0, 0.92});
        return {{.limits = rangeOf(Part::Colour, {}, ramp), .ramp = ramp},
                rangeOf(Part::Size, "size: ", plainRamp(m_inks.faint))};
    }

    Scatter scatterOf(const Columns& columns, const Scales& scales, const Group& group) const {
        Scatter scatter{*group.colour};
        const auto placeOf = [this](double x, double y) { return Point{m_x.coordinateOf(x), m_y.coordinateOf(y)}; };
        // On a log axis, a bar that reaches zero goes far beyond the view.
        const auto lowered = [](const AxisSettings& axis, double value, double error) {
            return axis.isLog ? std::max(value - error, 1e-30 * value) : value - error;
        };
        for (std::size_t row = 0; row < columns.at(Part::X).size(); ++row) {
            const auto cell = [&](Part part) { return columns.contains(part) ? columns.at(part)[row] : NAN; };
            const double x = cell(Part::X);
            const double y = cell(Part::Y);
            if (isLine()) {
                scatter.line.push_back(placeOf(x, y));
                continue;
            }
            const bool hasOwnColour = !std::isnan(cell(Part::Colour)) && group.name.empty();
            const double size = std::clamp(scales.size.fractionOf(cell(Part::Size)), 0.0, 1.0);
            const Markers::Marker marker{
                placeOf(x, y), hasOwnColour ? scales.colour.colourOf(cell(Part::Colour)) : scatter.colour.rgb(),
                std::isnan(size) ? 2.4 : std::sqrt(2 + 40 * size)};
            const bool isLimit = cell(Part::UpperLimit) > 0;
            (isLimit ? scatter.upperLimits : scatter.markers.each).push_back(marker);
            if (const double error = std::abs(cell(Part::XError)); error > 0) {
                scatter.bars.emplace_back(placeOf(lowered(m_x, x, error), y), placeOf(x + error, y));
            }
            if (const double error = std::abs(cell(Part::YError)); error > 0 && !isLimit) {
                scatter.bars.emplace_back(placeOf(x, lowered(m_y, y, error)), placeOf(x, y + error));
            }
        }
        std::ranges::stable_sort(scatter.markers.each, std::greater(), &Markers::Marker::radius);
        return scatter;
    }

    LayerSettings m_layer;
    AxisSettings m_x;
    AxisSettings m_y;
    Inks m_inks;
    std::vector<Group> m_groups;
    /// The other table's title, if it shows one.
    QString m_source;
    /// In the order of a page's columns.
    std::vector<Part> m_parts{Part::X, Part::Y};
};

} // namespace

LayerPlan planRows(const LayerSettings& layer, const PlaneSetting& plane, const TableState& source) {
    const RowsDrawer drawer(layer, plane, source);
    return {drawer.queries(source, plane.viewport), drawer};
}

} // namespace milliard
