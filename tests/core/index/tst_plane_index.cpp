#include "core/engine/tiled_grid.h"
#include "core/table/cache_folder.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/planes.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"

using namespace milliard;
using namespace milliard::test;

namespace {

using Way = Answer::Way;

constexpr Box square{{0, 100}, {0, 100}};

/// A drawn table whose plane has been indexed.
struct Indexed : DrawnPlane, QueriedTable {
    explicit Indexed(DrawnPlane plane) : DrawnPlane(std::move(plane)), QueriedTable(asIfLarge, DrawnPlane::table) {
        const Point centre{values[0][0], values[1][0]};
        const Point start = std::abs(centre.x) + std::abs(centre.y) < 1e25 ? centre : Point();
        watch(gridOf({{start.x, start.x + spread.x}, {start.y, start.y + spread.y}}));
    }

    std::int64_t rows() const { return std::ssize(values[0]); }
};

} // namespace

/// Whatever an index answers equals the scan.
class TestPlaneIndex : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void anyViewEqualsTheScan() {
        const Folder folder;
        int pastResolution = 0;
        checkProperty(
            [&] {
                Indexed plane(DrawnPlane::draw());
                RC_ASSERT(plane.engine().indexing().latest.has_value());
                for (int view = 0; view < 6; ++view) {
                    const GridRequest request = plane.gridOf(plane.drawViewport(), drawOneOf({20, 300}));
                    const Answer answer = plane.watch(request);
                    RC_ASSERT(plane.matchesScan(answer, request));
                    RC_ASSERT(!TiledGrid::suits(request) || (answer.way != Way::Scan && answer.way != Way::Gathered));
                    pastResolution += answer.way == Way::Index && answer.rowsRead > 0 ? 1 : 0;
                }
            },
            60);
        QCOMPARE_GT(pastResolution, 10);
    }

    void selectionsStatisticsAndPicksEqualTheScan() {
        const Folder folder;
        int gathered = 0;
        checkProperty(
            [&] {
                Indexed plane(DrawnPlane::draw());
                const auto drawWhere = [&] { return drawChance(0.5) ? plane.drawSelection() : ""; };
                for (int round = 0; round < 3; ++round) {
                    const std::string selection = plane.drawSelection();
                    const GridRequest linked{{{Expression::named("id"), IntegerBins{0, 1, plane.rows()}}}};
                    const Answer members = plane.engine().await(plane.query(linked, selection));
                    RC_ASSERT(plane.matchesScan(members, linked, selection));
                    gathered += members.way == Way::Gathered && members.as<Grid>()->inside > 0 ? 1 : 0;

                    const std::string where = drawWhere();
                    for (int view = 0; view < 3; ++view) {
                        GridRequest request = plane.gridOf(plane.drawViewport(), 20);
                        request.statistics.resize(drawInteger(1, 2), Statistic::parse("mean(g)"));
                        RC_ASSERT(plane.matchesScan(plane.watch(request, where), request, where));
                    }
                    const Box near = plane.drawViewport();
                    const NearestRequest pick{Expression::named("x"),
                                              Expression::named("y"),
                                              {near.x.centre(), near.y.centre()},
                                              {near.x.size(), near.y.size()}};
                    RC_ASSERT(plane.ask<Nearest>(pick, where).row == plane.scan(pick, where).as<Nearest>()->row);
                }
            },
            40);
        QCOMPARE_GT(gathered, 25);
    }

    void smallRegionsReadLittleMoreThanTheirRows() {
        const Folder folder;
        Indexed plane(DrawnPlane::even(5000));
        const auto rowsRead = [&](Request request, std::string_view where) {
            return plane.engine().await(plane.query(std::move(request), where)).rowsRead;
        };
        const std::string lasso = "in_polygon(x, y, [20, 20, 40, 25, 30, 45])";
        const std::int64_t members = plane.scan(SummaryRequest(), lasso).as<Summary>()->rows;
        QCOMPARE_LT(rowsRead(SummaryRequest(), lasso), members * 5 / 4);
        QCOMPARE(rowsRead(SummaryRequest{{Expression::named("g")}}, lasso), members);
        COMPARE_TEXT(plane.valuesOf("name", lasso), plane.valuesOf("name", lasso + " or id < 0"));

        GridRequest mean = plane.gridOf({{60, 70}, {60, 70}});
        mean.statistics.push_back(Statistic::parse("mean(g)"));
        QCOMPARE_LT(rowsRead(mean, ""), 75);
        QCOMPARE_LT(rowsRead(NearestRequest{Expression::named("x"), Expression::named("y"), {50, 50}, {2, 2}}, ""), 20);
    }

    void itServesExpressionsAndLogAxes() {
        const Folder folder;
        const DrawnPlane drawn = DrawnPlane::even(5000);
        QueriedTable table(asIfLarge, drawn.table);
        const auto gridOf = [&](double zoom) {
            return GridRequest{
                {{table.resolved("log10(max(x - 30, 0.0))"), LatticeBins::forView({1, 1 + 1 / zoom}, 300, {})},
                 {table.resolved("y * g"), LatticeBins::forView({0, 1000 / zoom}, 300, {})}}};
        };
        table.watch(gridOf(1));
        const Answer zoomed = table.watch(gridOf(5));
        QCOMPARE(zoomed.way, Way::Index);
        QVERIFY(table.matchesScan(zoomed, gridOf(5)));

        // A region on a log axis is drawn in the plain logarithm, which is null where the axis has minus infinity.
        for (const char* where : {"in_ellipse(log10(x - 30), y * g, 1.5, 200, 0.1, 50)", "log10(x - 30) is null"}) {
            const Answer count = table.engine().await(table.query(SummaryRequest(), where));
            QCOMPARE(count.way, Way::Gathered);
            QCOMPARE(count.as<Summary>()->rows, table.scan(SummaryRequest(), where).as<Summary>()->rows);
        }
    }

    void aSelectionGetsItsOwnOnceTheViewMoves() {
        const Folder folder;
        Indexed plane(DrawnPlane::even(5000));
        const std::string where = "g < 4";
        QCOMPARE(plane.watch(plane.gridOf(square), where).way, Way::Scan);
        QCOMPARE(plane.watch(plane.gridOf({{0, 20}, {0, 20}}), where).way, Way::Gathered);
        const GridRequest third = plane.gridOf({{50, 60}, {50, 60}});
        const Answer answer = plane.watch(third, where);
        QCOMPARE(answer.way, Way::Index);
        QVERIFY(plane.matchesScan(answer, third, where));
    }

    void aFilteredStatisticGetsOneToo() {
        const Folder folder;
        const DrawnPlane plane = DrawnPlane::even(5000);
        QueriedTable table(asIfLarge, plane.table);
        Answer answer;
        for (const double side : {100, 50, 10}) {
            GridRequest mean = plane.gridOf({{0, side}, {0, side}});
            mean.statistics.push_back(Statistic::parse("mean(g)"));
            answer = table.watch(mean, "g > 2");
        }
        QCOMPARE_LT(answer.rowsRead, 75);
    }

    void aSpikeCostsNoRowsAtAnyZoom() {
        const Folder folder;
        QueriedTable table(asIfLarge, DrawnPlane::even(5000).table);
        const auto gridOf = [&](double reach) {
            const LatticeBins bins = LatticeBins::forView({33.3 - reach, 33.3 + reach}, 300, {});
            return GridRequest{{{table.resolved("if(id % 10 > 0, 33.3, x)"), bins},
                                {table.resolved("if(id % 10 > 0, 33.3, y)"), bins}}};
        };
        table.watch(gridOf(70));
        const Answer answer = table.watch(gridOf(1e-9));
        QCOMPARE(answer.way, Way::Index);
        QCOMPARE(answer.rowsRead, 0);
        QCOMPARE(std::ranges::max(answer.as<Grid>()->layers[0].values), 4500.0);
    }

    void aTileHoldsCountsOfAnyWidth() {
        for (const std::int64_t count : {255LL, 256LL, 65'535LL, 65'536LL, (1LL << 32) - 1, 1LL << 32}) {
            TileSum fine;
            fine.start({});
            fine.addCell(255, 3, count);
            TileSum coarse;
            coarse.start({{1, 0}, {1, 0}});
            coarse.addTile({}, fine.packed());
            coarse.addTile({}, fine.packed());
            std::int64_t sum = 0;
            visitCounts(coarse.packed(), [&](const auto* counts) { sum = counts[127 * tileSide + 1]; });
            QCOMPARE(sum, 2 * count);
        }
    }
};

QTEST_GUILESS_MAIN(TestPlaneIndex)
#include "tst_plane_index.moc"
