#include "core/geometry/polygon.h"
#include "core/select/selection.h"
#include "tests/support/check.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <numbers>
#include <numeric>

using namespace milliard;
using namespace milliard::test;

namespace {

Expression xAxis() {
    return Expression::named("x");
}

Expression yAxis() {
    return Expression::named("y");
}

std::shared_ptr<const Table> tableOf(const std::vector<Point>& points) {
    std::vector<int> rows(points.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<double> x;
    std::vector<double> y;
    for (const Point point : points) {
        x.push_back(point.x);
        y.push_back(point.y);
    }
    return TableBuilder().add("row", rows).add("x", x).add("y", y).build();
}

/// By way of its text, as a saved or sent selection goes.
std::string rowsOf(QueriedTable& table, const Selection& selection) {
    return table.valuesOf("row", selection.condition().text());
}

std::string rowsWhere(const std::vector<bool>& isChosen) {
    std::string text;
    for (std::size_t row = 0; row < isChosen.size(); ++row) {
        text += isChosen[row] ? fmt::format(" {}", row) : "";
    }
    return text.erase(0, 1);
}

/// Sums the angles under which the edges are seen. Empty for a point on the outline, which may count either way.
std::optional<bool> isWoundAround(const std::vector<Point>& vertices, Point point) {
    double angle = 0;
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        const Point next = vertices[(index + 1) % vertices.size()];
        const Point a{vertices[index].x - point.x, vertices[index].y - point.y};
        const Point b{next.x - point.x, next.y - point.y};
        const double cross = a.x * b.y - a.y * b.x;
        const double dot = a.x * b.x + a.y * b.y;
        if (dot <= 0 && std::abs(cross) <= 1e-9 * std::abs(dot)) {
            return std::nullopt;
        }
        angle += std::atan2(cross, dot);
    }
    return std::abs(angle) > std::numbers::pi;
}

Point drawPoint() {
    return {drawBetween(-1, 1), drawBetween(-1, 1)};
}

Region drawRegion() {
    switch (drawInteger(0, 3)) {
    case 0:
        return Region::polygon(xAxis(), yAxis(), drawMany(drawOneOf({3, 5, 20}), drawPoint));
    case 1:
        return Region::box(xAxis(), yAxis(), drawPoint(), drawPoint());
    case 2:
        return Region::ellipse(xAxis(), yAxis(), drawPoint(), drawPoint());
    default:
        return Region::range(xAxis(), drawPoint().x, drawPoint().x);
    }
}

bool holds(const Region& region, Point point) {
    const Box bounds = region.bounds();
    switch (region.shape()) {
    case Region::Shape::SkyPolygon:
    case Region::Shape::Cone:
        RC_FAIL("regions of the sky have tests of their own");
    case Region::Shape::Polygon:
        return isWoundAround(region.outline(), point).value_or(false);
    case Region::Shape::Box:
        return bounds.contains(point);
    case Region::Shape::Ellipse:
        return std::hypot(bounds.x.fractionOf(point.x) - 0.5, bounds.y.fractionOf(point.y) - 0.5) <= 0.5;
    case Region::Shape::Range:
        break;
    }
    return point.x >= bounds.x.low && point.x < bounds.x.high;
}

} // namespace

class TestSelections : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void polygonsAgreeWithTheWindingAngle() {
        checkProperty([] {
            // On a lattice, points share heights with vertices, edges lie flat, and vertices repeat.
            const auto lattice = drawOneOf({4.0, 96.0, 0x1p30});
            const auto drawOnLattice = [=] { return std::round(drawBetween(-1, 1) * lattice) / lattice; };
            const Point scale{drawOneOf({1.0, 0x1p-60, 0x1p60}), drawOneOf({1.0, 0x1p-20})};
            const Point offset{drawOneOf({0.0, 0x1p20, 0x1p45}), drawOneOf({0.0, 0x1p45})};
            const auto placed = [&](Point p) { return Point{(p.x + offset.x) * scale.x, (p.y + offset.y) * scale.y}; };
            const auto drawExact = [&] {
                return Point{drawOnLattice() + offset.x - offset.x, drawOnLattice() + offset.y - offset.y};
            };

            const std::vector<Point> vertices = drawMany(drawOneOf({3, 4, 9, 64}), drawExact);
            std::vector<Point> outline(vertices.size());
            std::ranges::transform(vertices, outline.begin(), placed);
            const Polygon polygon(outline);
            for (const Point point : drawMany(300, drawExact)) {
                if (const std::optional<bool> expected = isWoundAround(vertices, point)) {
                    RC_ASSERT((polygon.bounds().contains(placed(point)) && polygon.contains(placed(point))) ==
                              *expected);
                }
            }
        });
    }

    void combiningIsSetAlgebraEvenWithNulls() {
        checkProperty(
            [] {
                const std::vector<Point> points = drawMany(drawInteger(0, 150), [] {
                    const Point point = drawPoint();
                    return drawOneOf<Point>({point, point, point, {nullNumber, point.y}, {point.x, nullNumber}});
                });
                QueriedTable table(tableOf(points), {drawOneOf<std::size_t>({2, 70, 2048}), 1});
                Selection selection;
                std::vector<bool> isChosen(points.size());
                for (int step = 0; step < 5; ++step) {
                    const Region region = drawRegion();
                    const Combine how =
                        step == 0 ? Combine::Replace : drawOneOf({Combine::Add, Combine::Subtract, Combine::Intersect});
                    selection = selection.combined(how, Selection(region));
                    for (std::size_t row = 0; row < points.size(); ++row) {
                        const bool isIn = holds(region, points[row]);
                        isChosen[row] = how == Combine::Subtract    ? isChosen[row] && !isIn
                                        : how == Combine::Intersect ? isChosen[row] && isIn
                                                                    : isChosen[row] || isIn;
                    }
                    if (drawChance(0.3)) {
                        selection = selection.inverted();
                        isChosen.flip();
                    }
                    RC_ASSERT(rowsOf(table, selection) == rowsWhere(isChosen));
                    RC_ASSERT(table.ask<Summary>(SummaryRequest(), selection.condition().text()).rows ==
                              std::ranges::count(isChosen, true));
                }
            },
            40);
    }

    void invertingTakesInTheNulls() {
        QueriedTable table(tableOf({{0, 0}, {1, 0}, {nullNumber, 0}, {3, 0}, {nullNumber, 0}}));
        const Selection selection(Expression::parse("x >= 1"));
        COMPARE_TEXT(rowsOf(table, selection), "1 3");
        COMPARE_TEXT(table.valuesOf("row", "not (x >= 1)"), "0");
        COMPARE_TEXT(rowsOf(table, selection.inverted()), "0 2 4");
        COMPARE_TEXT(table.valuesOf({{selection.membership()}}), "false true false true false");
        QVERIFY(selection.inverted().inverted() == selection);
    }

    void aBlankSelectionTakesAnyFirstStep() {
        const Selection some(Expression::parse("x > 1"));
        QVERIFY(Selection().combined(Combine::Add, some) == some);
        QVERIFY(Selection().combined(Combine::Intersect, some) == some);
        QVERIFY(Selection().combined(Combine::Subtract, some) == some.inverted());
    }

    void aLassoNeverCatchesANull() {
        QueriedTable table(tableOf({{1, nullNumber}, {5, 5}}));
        COMPARE_TEXT(rowsOf(table, Selection(Region::polygon(xAxis(), yAxis(), {{0, 0}, {2, 0}, {2, 2}, {0, 2}}))), "");
    }

    void aLassoHasStraightEdgesOnLogAxes() {
        QueriedTable table(tableOf({{5, 5}, {30, 30}, {-1, 0}}));
        const Region triangle =
            Region::polygon(Expression::parse("log10(x)"), Expression::parse("log10(y)"), {{0, 0}, {2, 0}, {0, 2}});
        COMPARE_TEXT(rowsOf(table, Selection(triangle)), "0");
    }

    void regionsComeBackFromTheirText() {
        checkProperty([] {
            const std::vector<Region> regions = drawMany(3, drawRegion);
            const Selection built = Selection(regions[0])
                                        .combined(Combine::Add, Selection(regions[1]))
                                        .combined(Combine::Subtract, Selection(regions[2]));
            const Selection read(Expression::parse(built.condition().text()));
            RC_ASSERT(std::ranges::equal(read.regions(), regions, {}, &Region::condition, &Region::condition));

            std::vector<Region> edited = regions;
            const std::size_t index = drawInteger(0, 2);
            edited[index] = drawRegion();
            RC_ASSERT(std::ranges::equal(read.withRegion(index, edited[index]).regions(), edited, {},
                                         &Region::condition, &Region::condition));
        });
    }

    void otherConditionsAreNoRegions() {
        for (const char* text : {"x > 1", "x >= 1 and y < 2", "x >= 2 and x < 1", "x from 0 to y and y from 0 to 1",
                                 "in_ellipse(x, y, x, 0, 1, 1)", "in_polygon(x, y, [0, 0, 1, 0, 1, 1, 0])"}) {
            QVERIFY2(!Region::recognise(Expression::parse(text)), text);
        }
    }

    void regionsCanBeEdited() {
        const Region box = Region::box(xAxis(), yAxis(), {2, 4}, {0, 1});
        COMPARE_TEXT(box.dragged({0, 0}, {1, -1}).condition().text(), "x from 1 to 3 and y from 0 to 3");
        COMPARE_TEXT(box.withHandleAt(0, {5, 0}).condition().text(), "x from 2 to 5 and y from 0 to 4");
        COMPARE_TEXT(box.transposed().condition().text(), "y from 1 to 4 and x from 0 to 2");

        const Region ellipse = Region::ellipse(xAxis(), yAxis(), {0, 0}, {1, 2});
        COMPARE_TEXT(ellipse.dragged({0, 0}, {1, 1}).condition().text(), "in_ellipse(x, y, 1, 1, 1, 2)");
        COMPARE_TEXT(ellipse.withHandleAt(2, {3, 4}).condition().text(), "in_ellipse(x, y, 1, 1, 2, 3)");

        const Region lasso = Region::polygon(xAxis(), yAxis(), ellipse.outline());
        QVERIFY(lasso.withHandleAt(2, {3, 4}).bounds() == Box({-1, 3}, {-2, 4}));

        const Region range = Region::range(xAxis(), 1.23456, 987.6);
        COMPARE_TEXT(range.withHandleAt(1, {-2, 0}).condition().text(), "x >= -2 and x < 1.23456");
        COMPARE_TEXT(range.rounded({0.02, 0}).condition().text(), "x >= 1.23 and x < 987.6");
        COMPARE_TEXT(range.rounded({30, 0}).condition().text(), "x >= 0 and x < 990");
    }
};

QTEST_GUILESS_MAIN(TestSelections)
#include "tst_selections.moc"
