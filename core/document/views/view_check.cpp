#include "core/document/views/view_check.h"

#include "core/analysis/statistics/cell_statistics.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/compile.h"

namespace milliard {
namespace {

void checkScalar(const Expression& expression, const Scope& scope) {
    if (scope.describe(expression).isArray()) {
        fail("{0} is an array; plot one element, such as {0}[0]", expression.text());
    }
}

void checkAxes(const ViewSettings& view, const Scope& scope) {
    if (view.directions().size() > limits::cornerColumns) {
        fail("a corner plot or a dashboard can have {} columns", limits::cornerColumns);
    }
    for (const Direction direction : view.directions()) {
        const AxisSettings& axis = view.axis(direction);
        const bool isPlain = axis.coordinate() == axis.expression;
        const bool mayBeText = isPlain && static_cast<std::size_t>(direction) >= view.kind->firstTextAxis;
        (mayBeText ? compile : compileNumber)(scope.resolve(axis.coordinate()), scope.table());
        checkScalar(axis.expression, scope);
        if (!view.kind->hasScales && (!isPlain || axis.isFlipped)) {
            fail("a {} takes no log, flip or wrap", lowered(view.kind->title));
        }
    }
}

void checkColouring(const ViewSettings& view, const Scope& scope) {
    const DensitySettings& density = view.density;
    if ((!view.isMap() && (density.category || density.comparison)) ||
        (view.kind->colouring == ViewKind::Colouring::Counts && !density.isCount())) {
        fail("this kind of view cannot be coloured in that way");
    }
    if (!view.isDensity() && (density.fitDegree || density.hasEqualAspect)) {
        fail("only a density map takes a fit or an equal aspect");
    }
    Statistic statistic = density.statistic;
    for (Expression& argument : statistic.arguments) {
        compileNumber(argument = scope.resolve(argument), scope.table());
    }
    CellStatistics::check(statistic, scope.table());
    if (density.category) {
        checkScalar(*density.category, scope);
    }
    if (density.comparison) {
        compileCondition(scope.resolve(density.comparison->rows), scope.table());
        compileCondition(scope.resolve(density.comparison->background), scope.table());
    }
}

} // namespace

void checkView(const ViewSettings& view, const Workspace& workspace) {
    const Scope scope = workspace.findTable(view.table)->scope();
    checkAxes(view, scope);
    if (view.kind->check != nullptr) {
        view.kind->check(view);
    }
    checkColouring(view, scope);
    for (const std::optional<Expression>& extra : {view.histogram.weight, view.density.fitError}) {
        compileNumber(scope.resolve(extra.value_or(Expression::literal(1.0))), scope.table());
    }
    if (view.layers.size() > (view.kind->takesLayers ? limits::layers : 0)) {
        fail("only density maps, sky views and 3-D views take layers, and at most {}", limits::layers);
    }
    for (const LayerSettings& layer : view.layers) {
        const TableState* table = workspace.findTable(layer.table.value_or(view.table));
        if (table == nullptr) {
            fail("the table of a layer is closed");
        }
        layer.check(table->scope(), view.directions().size());
    }
}

} // namespace milliard
