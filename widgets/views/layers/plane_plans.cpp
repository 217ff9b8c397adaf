#include "widgets/views/layers/plane_plans.h"

#include "core/analysis/maps/contours.h"
#include "widgets/drawing/strokes.h"
#include "widgets/look/wording.h"

#include <QPainter>

namespace milliard {
namespace {

using Group = LayerSetting::Group;
using Lines = std::vector<std::vector<Point>>;

void paintAll(QPainter& painter, const Projection& projection, const Lines& lines, const QColor& colour, double width,
              const Inks& inks) {
    QList<QPolygonF> pixels;
    for (const std::vector<Point>& line : lines) {
        pixels << pixelsOf(line, projection);
    }
    paintLines(painter, pixels, colour, width, inks);
}

/// The share of the rows within a contour, as for even steps of a Gaussian's deviation.
double shareWithin(int contour, int contours) {
    const double deviations = 2.8 * contour / (contours == 1 ? 2 : contours);
    return 1 - std::exp(-deviations * deviations / 2);
}

Lines contoursOf(const Grid& grid, double rows, int contours) {
    const Heights counts{static_cast<int>(binCount(grid.axes[0])), static_cast<int>(binCount(grid.axes[1])),
                         grid.layers[0].values};
    // Scott's rule, with the bins that hold rows for the size of the cloud.
    const auto occupied =
        static_cast<double>(std::ranges::count_if(counts.values, [](double count) { return count > 0; }));
    const Heights heights =
        counts.smoothed(std::clamp(0.16 * std::sqrt(occupied) / std::pow(rows + 1, 1.0 / 6), 1.0, 6.0));
    Lines lines;
    for (int contour = 1; contour <= contours && rows > 0; ++contour) {
        std::ranges::move(heights.contoursAt(heights.levelEnclosing(shareWithin(contour, contours))),
                          std::back_inserter(lines));
    }
    const auto placeOn = [](const Bins& bins, double step) {
        return Interval{edgeOf(bins, 0), edgeOf(bins, 1)}.at(step + 0.5);
    };
    for (std::vector<Point>& line : lines) {
        for (Point& point : line) {
            point = {placeOn(grid.axes[0], point.x), placeOn(grid.axes[1], point.y)};
        }
    }
    return lines;
}

LayerPlan planContours(const LayerSettings& layer, const PlaneSetting& plane) {
    // On the map's own lattice, where its index serves.
    const auto axis = [&](Direction direction, Interval range, double pixels) {
        return Axis{plane.resolved(plane.view.axis(direction).binned()),
                    LatticeBins::covering(range, 2.5 * range.size() / pixels)};
    };
    const GridRequest request{{axis(Direction::X, plane.viewport.x, plane.pixels.width()),
                               axis(Direction::Y, plane.viewport.y, plane.pixels.height())}};
    const std::vector<Group> groups = plane.groupsOf(layer, plane.table);
    LayerPlan plan;
    for (const Group& group : groups) {
        plan.queries.push_back(
            {.table = plane.table.table, .where = group.where, .request = request, .wantsEstimates = true});
    }
    plan.draw = [groups, inks = plane.inks,
                 contours = layer.detail > 0 ? layer.detail : 5](std::span<const Answer> answers) {
        std::vector<Lines> lines;
        for (const Answer& answer : answers) {
            lines.push_back(contoursOf(*answer.as<Grid>(),
                                       static_cast<double>(answer.as<Grid>()->inside) * answer.share, contours));
        }
        const auto paint = [=](QPainter& painter, const Placement& placement) {
            for (std::size_t index = 0; index < groups.size(); ++index) {
                paintAll(painter, placement.projection, lines[index], *groups[index].colour, 0.9, inks);
            }
        };
        const QString widest = shareText(shareWithin(contours, contours));
        return LayerDrawing{paint,
                            {{"around " + (contours > 1 ? shareText(shareWithin(1, contours)) + " to " : "") + widest +
                                  " of the rows in view",
                              plainRamp(*groups[0].colour), 20}}};
    };
    return plan;
}

/// Runs of bins that have enough rows, each as its lower edge, its median and its upper edge.
std::vector<std::array<std::vector<Point>, 3>> bandsOf(const Grid& grid, int leastRows) {
    std::vector<std::array<std::vector<Point>, 3>> runs;
    bool goesOn = false;
    for (std::int64_t bin = 0; bin < binCount(grid.axes[0]); ++bin) {
        const bool hasEnough = grid.layers[0].values[bin] >= leastRows;
        if (hasEnough && !goesOn) {
            runs.emplace_back();
        }
        for (std::size_t line = 0; hasEnough && line < 3; ++line) {
            runs.back().at(line).push_back({centreOf(grid.axes[0], bin), grid.layers[line + 1].values[bin]});
        }
        goesOn = hasEnough;
    }
    return runs;
}

LayerPlan planMedian(const LayerSettings& layer, const PlaneSetting& plane) {
    const Expression y = plane.resolved(plane.view.y.coordinate());
    GridRequest request{{plane.axis(Direction::X, layer.detail > 0 ? plane.pixels.width() / layer.detail : 18)},
                        {{Statistic::Kind::Count, {y}}}};
    for (const double share : {0.16, 0.5, 0.84}) {
        request.statistics.push_back({Statistic::Kind::Quantile, {y, Expression::literal(share)}});
    }
    const std::vector<Group> groups = plane.groupsOf(layer, plane.table);
    LayerPlan plan;
    for (const Group& group : groups) {
        plan.queries.push_back({plane.table.table, group.where, request});
    }
    plan.draw = [groups, inks = plane.inks,
                 least = std::max(plane.view.density.minimumCount, 5)](std::span<const Answer> given) {
        const auto paint = [=, answers = std::vector(given.begin(), given.end())](QPainter& painter,
                                                                                  const Placement& placement) {
            const Projection& projection = placement.projection;
            for (std::size_t index = 0; index < groups.size(); ++index) {
                const QColor colour = *groups[index].colour;
                for (const auto& [low, median, high] : bandsOf(*answers[index].as<Grid>(), least)) {
                    QPolygonF band = pixelsOf(low, projection);
                    std::ranges::reverse(band);
                    band << pixelsOf(high, projection);
                    for (QPointF& pixel : band) {
                        pixel.setY(std::clamp(pixel.y(), -1e5, 1e5));
                    }
                    painter.setPen(Qt::NoPen);
                    painter.setBrush(translucent(colour, 0.16));
                    painter.drawPolygon(band);
                    paintAll(painter, projection, {low, high}, colour, 0.6, inks);
                    paintAll(painter, projection, {median}, colour, 1.8, inks);
                }
            }
        };
        return LayerDrawing{paint, {{"median, and 16% to 84%", plainRamp(*groups[0].colour), 20}}};
    };
    return plan;
}

LayerPlan planFunction(const LayerSettings& layer, const PlaneSetting& plane) {
    const auto paint = [function = functionScope().resolve(layer.arguments[0]), x = plane.view.x, y = plane.view.y,
                        ink = plane.inkOf(layer), inks = plane.inks](QPainter& painter, const Placement& placement) {
        const Projection& projection = placement.projection;
        const int steps = 2 * qRound(projection.area.width());
        std::vector<double> xs;
        for (int step = 0; step <= steps; ++step) {
            xs.push_back(x.valueAt(projection.across.at(static_cast<double>(step) / steps)));
        }
        const std::vector<double> ys = functionValues(function, xs);
        const Interval heights = projection.viewport().y;
        Lines lines(1);
        for (std::size_t index = 0; index < xs.size(); ++index) {
            const Point point{x.coordinateOf(xs[index]), y.coordinateOf(ys[index])};
            // A leap from one side of the view to the other is a pole.
            if (index > 0 && Interval::between(lines.back().back().y, point.y).clippedTo(heights) == heights) {
                lines.emplace_back();
            }
            lines.back().push_back(point);
        }
        paintAll(painter, projection, lines, ink, 1.6, inks);
    };
    return {
        {},
        [drawing = LayerDrawing{paint, {{"y = " + qt(layer.arguments[0].text()), plainRamp(plane.inkOf(layer)), 20}}}](
            std::span<const Answer>) { return drawing; }};
}

} // namespace

Axis PlaneSetting::axis(Direction direction, double pixelsPerBin) const {
    const bool isAcross = direction == Direction::X;
    const Interval range = isAcross ? viewport.x : viewport.y;
    return {resolved(view.axis(direction).binned()),
            steadyBins(range, range.size() * pixelsPerBin / (isAcross ? pixels.width() : pixels.height()))};
}

LayerPlan planOnPlane(const LayerSettings& layer, const PlaneSetting& plane, const Workspace& workspace) {
    using enum LayerSettings::Kind;
    switch (layer.kind) {
    case Contours:
        return planContours(layer, plane);
    case Median:
        return planMedian(layer, plane);
    case Function:
        return planFunction(layer, plane);
    case Arrows:
    case Ellipses:
        return planVelocities(layer, plane);
    case Clumps:
        // Their search is too long for a drawing, so the view's ClumpMarks see to them.
        return {{}, [](std::span<const Answer>) { return LayerDrawing(); }};
    case Markers:
    case Line:
        break;
    }
    return planRows(layer, plane, layer.table ? *workspace.findTable(*layer.table) : plane.table);
}

} // namespace milliard
