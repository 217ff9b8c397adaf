// Arrows of the mean velocity, and ellipses of its dispersion.

#include "widgets/drawing/strokes.h"
#include "widgets/look/wording.h"
#include "widgets/views/layers/plane_plans.h"

#include <QPainter>

namespace milliard {
namespace {

using Group = LayerSetting::Group;

struct Glyph {
    Point place;
    JointMoments velocity;
    QColor colour;
};

/// The grid's second layer, if it has one, holds the mean place of each cell's rows.
void addGlyphs(const Grid& grid, double leastRows, const QColor& colour, std::vector<Glyph>& glyphs) {
    const std::int64_t rows = binCount(grid.axes[1]);
    for (std::int64_t cell = 0; cell < std::ssize(grid.layers[0].values); ++cell) {
        if (grid.layers[0].values[cell] >= leastRows) {
            const JointMoments& last = grid.layers.back().moments[cell];
            const Point place = grid.layers.size() > 1
                                    ? Point{last.x.mean, last.y.mean}
                                    : Point{centreOf(grid.axes[0], cell / rows), centreOf(grid.axes[1], cell % rows)};
            glyphs.push_back({place, grid.layers[0].moments[cell], colour});
        }
    }
}

/// One deviation about the origin, through the Cholesky factor of the covariance.
QPolygonF ellipseOf(const JointMoments& velocity) {
    const double xDeviation = std::sqrt(velocity.x.variance());
    const double shear = xDeviation > 0 ? velocity.covariance() / xDeviation : 0;
    const double rest = std::sqrt(std::max(velocity.y.variance() - shear * shear, 0.0));
    constexpr int corners = 28;
    QPolygonF outline;
    for (int corner = 0; corner <= corners; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / corners;
        outline << QPointF(xDeviation * std::cos(angle), shear * std::cos(angle) + rest * std::sin(angle));
    }
    return outline;
}

struct Field {
    bool areArrows;
    /// On axes of one unit a velocity is drawn as the step that it takes, so that arrows follow their stream.
    bool followsAxes;
    double pixelsPerUnit;
    Inks inks;
    std::vector<Glyph> glyphs;

    void operator()(QPainter& painter, const Placement& placement) const {
        const Projection& projection = placement.projection;
        const double aspect = projection.pixelSize().x / projection.pixelSize().y;
        const double stretch = followsAxes && aspect > 0.2 && aspect < 5 ? aspect : 1;
        const QTransform toPixels =
            QTransform::fromScale(std::copysign(pixelsPerUnit, projection.across.size()),
                                  -std::copysign(pixelsPerUnit * stretch, projection.upwards.size()));
        for (const Glyph& glyph : glyphs) {
            const QPointF centre = projection.pixelOf(glyph.place);
            const QPointF half = toPixels.map(QPointF(glyph.velocity.x.mean, glyph.velocity.y.mean)) / 2;
            paintLines(painter,
                       areArrows ? arrowBetween(centre - half, centre + half)
                                 : QList<QPolygonF>{toPixels.map(ellipseOf(glyph.velocity)).translated(centre)},
                       glyph.colour, 1.1, inks);
        }
    }
};

} // namespace

LayerPlan planVelocities(const LayerSettings& layer, const PlaneSetting& plane) {
    const bool areArrows = layer.kind == LayerSettings::Kind::Arrows;
    const double cellPixels = layer.detail > 0 ? plane.pixels.width() / layer.detail : areArrows ? 24 : 36;
    const std::vector axes{plane.axis(Direction::X, cellPixels), plane.axis(Direction::Y, cellPixels)};
    const Statistic velocity{areArrows ? Statistic::Kind::Vector : Statistic::Kind::Tensor,
                             {plane.resolved(layer.arguments[0]), plane.resolved(layer.arguments[1])}};
    const std::vector<Group> groups = plane.groupsOf(layer, plane.table);

    LayerPlan plan;
    for (const Group& group : groups) {
        GridRequest request{axes, {velocity}};
        // A selection may be a thin stream, and its glyphs belong on it.
        if (!group.name.empty() || layer.part(LayerSettings::Part::Where)) {
            request.statistics = {velocity, {Statistic::Kind::Vector, {axes[0].expression, axes[1].expression}}};
        }
        plan.queries.push_back(
            {.table = plane.table.table, .where = group.where, .request = request, .wantsEstimates = true});
    }

    const Scope scope = plane.table.scope();
    const bool followsAxes =
        scope.describe(plane.view.x.expression).unit == scope.describe(plane.view.y.expression).unit &&
        !plane.view.x.isLog && !plane.view.y.isLog;
    const QString unit = unitText(scope.describe(layer.arguments[0]).unit);
    const QString subject =
        (areArrows ? "mean " : "dispersion of ") + qt(layer.arguments[0].text() + ", " + layer.arguments[1].text());
    plan.draw = [=, inks = plane.inks, least = std::max(plane.view.density.minimumCount, areArrows ? 3 : 8)](
                    std::span<const Answer> answers) {
        Field field{areArrows, followsAxes, 0, inks};
        double typical = 0;
        for (std::size_t index = 0; index < groups.size(); ++index) {
            const std::size_t first = field.glyphs.size();
            addGlyphs(*answers[index].as<Grid>(), least / answers[index].share, *groups[index].colour, field.glyphs);
            std::vector<double> sizes;
            for (const Glyph& glyph : std::span(field.glyphs).subspan(first)) {
                const JointMoments& moments = glyph.velocity;
                sizes.push_back(areArrows ? std::hypot(moments.x.mean, moments.y.mean)
                                          : 2 * std::sqrt(std::max(moments.x.variance(), moments.y.variance())));
            }
            typical = std::fmax(typical, percentileOf(sizes, 0.9));
        }
        if (!(typical > 0)) {
            return LayerDrawing{
                .legend = {{subject + ": no cell has " + rowsText(least) + " that move", plainRamp(inks.faint), 20}}};
        }
        field.pixelsPerUnit = 0.95 * cellPixels / typical;
        const double key = roundedDown(1.5 * typical);
        return LayerDrawing{field,
                            {{(numberText(key, 3) + " " + unit).trimmed() + "  " + subject,
                              plainRamp(*groups.back().colour), key * field.pixelsPerUnit}}};
    };
    return plan;
}

} // namespace milliard
