#include "core/binning/fine_histogram.h"
#include "core/binning/histogram_bins.h"
#include "core/expr/step.h"
#include "core/index/sample.h"
#include "core/table/cache_folder.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/planes.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <future>

using namespace milliard;
using namespace milliard::test;

namespace {

using Way = Answer::Way;
using Order = DrawnPlane::Order;

constexpr Box square{{0, 100}, {0, 100}};

/// Cancels the rest.
Answer firstAnswer(QueriedTable& table, Query query) {
    const auto first = std::make_shared<std::promise<Answer>>();
    std::stop_source stop;
    query.wantsEstimates = true;
    table.engine().ask(query, stop.get_token(), [first, stop](const Answer& answer) mutable {
        if (stop.request_stop()) {
            first->set_value(answer);
        }
    });
    return first->get_future().get();
}

/// A cache that has no room for indexes, so that they cannot do the others' work.
struct NoIndexes : Folder {
    NoIndexes() { setDiskBudget(0); }
};

/// Zero, except that the rows just before and after row 2^32 count from 1 to 400,000.
class LateColumn : public Column {
public:
    static constexpr std::int64_t start = (std::int64_t{1} << 32) - 200'000;

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        static constexpr std::array<float, maxChunkRows> zeros{};
        if (rows.picks == nullptr && rows.rowAt(rows.count) < start) {
            return Chunk::of(std::span(zeros).first(rows.count));
        }
        const std::span<float> values = buffer.values<float>(rows.count);
        for (std::size_t index = 0; index < rows.count; ++index) {
            values[index] = static_cast<float>(std::max<std::int64_t>(rows.rowAt(index) - start + 1, 0));
        }
        return Chunk::of(values);
    }
};

} // namespace

/// The ways round a scan that need no index: tiles, block extents, samples and fine histograms.
class TestShortcuts : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPanCountsOnlyNewTilesAndAZoomOutNone() {
        const DrawnPlane plane = DrawnPlane::even(3000);
        QueriedTable table(plane.table, ScanShape());
        const auto look = [&](int level, std::int64_t firstX, std::int64_t count) {
            const GridRequest request{{{Expression::named("x"), LatticeBins{level, firstX, count}},
                                       {Expression::named("y"), LatticeBins{level, 0, count}}}};
            const Answer answer = table.engine().await(table.query(request));
            return fmt::format("{} of {} new, {} read, {}", answer.newTiles, answer.tiles, answer.rowsRead,
                               table.matchesScan(answer, request));
        };
        COMPARE_TEXT(look(-3, 0, 500), "4 of 4 new, 3000 read, true");
        COMPARE_TEXT(look(-3, 10, 500), "0 of 4 new, 0 read, true");
        COMPARE_TEXT(look(-3, 100, 500), "2 of 6 new, 3000 read, true");
        COMPARE_TEXT(look(-2, 0, 250), "1 of 1 new, 0 read, true");
    }

    void anyWalkOverTilesEqualsTheScan() {
        int summed = 0;
        checkProperty(
            [&] {
                const DrawnPlane plane = DrawnPlane::draw();
                QueriedTable table(plane.table, ScanShape{100, 3});
                table.engine().setMemoryBudget(drawOneOf({2'000'000, 100'000'000}));
                const std::string where = drawChance(0.3) ? plane.drawSelection() : "";
                Box viewport = plane.drawViewport();
                for (int step = 0; step < 6; ++step) {
                    const GridRequest request = plane.gridOf(viewport, step == 0 ? 900 : 200);
                    const Answer answer = table.engine().await(table.query(request, where));
                    RC_ASSERT(table.matchesScan(answer, request, where));
                    summed += answer.way == Way::Summed ? 1 : 0;
                    viewport = {viewport.x.shifted(viewport.x.size() * drawBetween(-0.3, 0.3)),
                                viewport.y.scaled(drawOneOf({0.5, 1.0, 2.0}), viewport.y.centre())};
                }
            },
            30);
        QCOMPARE_GT(summed, 30);
    }

    void skippingBlocksOfASortedTableChangesNothing() {
        const NoIndexes folder;
        int skipping = 0;
        checkProperty(
            [&] {
                const DrawnPlane plane = DrawnPlane::draw(Order::ByX);
                QueriedTable table(asIfLarge, plane.table);
                for (int step = 0; step < 6; ++step) {
                    const std::string where = step % 3 == 2 ? plane.drawSelection() : "";
                    GridRequest request = plane.gridOf(plane.drawViewport(), 20);
                    request.statistics.resize(drawInteger(1, 2), Statistic::parse("max(g)"));
                    const Answer answer = table.watch(request, where);
                    RC_ASSERT(table.matchesScan(answer, request, where));
                    skipping += answer.way == Way::Gathered && answer.rowsRead < plane.table->info.rows / 2 ? 1 : 0;
                }
            },
            50);
        QCOMPARE_GT(skipping, 80);
    }

    void theSampleIsFairOnASortedTable() {
        const NoIndexes folder;
        const DrawnPlane plane = DrawnPlane::even(40'000, Order::ByX);
        Tuning tuning = asIfLarge;
        tuning.sampleRows = 4000;
        QueriedTable table(tuning, plane.table);
        const GridRequest tenths{{{Expression::named("x"), EvenBins{0, 100, 10}}}};
        QCOMPARE(firstAnswer(table, table.query(tenths)).way, Way::Glimpse);
        table.watch(tenths, "id >= 0 and name != ''");

        // Every tenth row would be all in this selection or all out of it.
        const Answer estimate = firstAnswer(table, table.query(tenths, "id % 10 < 5 and name = 'disc'"));
        QCOMPARE(estimate.way, Way::Sample);
        QCOMPARE(estimate.share, 0.1);
        QCOMPARE(estimate.rowsRead, 0);
        for (const double count : estimate.as<Grid>()->layers[0].values) {
            QVERIFY2(std::abs(count - 1500) < 300, qPrintable(QString::number(count)));
        }
    }

    void theSampleHasOneRowOfEachStretch() {
        checkProperty([] {
            const std::int64_t rows = drawOneOf({drawInteger(1, 300), (std::int64_t{1} << 33) + drawInteger(0, 300)});
            const SamplePlan plan(rows, drawInteger(1, 50));
            for (std::int64_t index = 0; index < plan.size(); ++index) {
                RC_ASSERT(plan.rowAt(index) < rows);
                RC_ASSERT(plan.countBefore(plan.rowAt(index)) == index);
                RC_ASSERT(plan.countBefore(plan.rowAt(index) + 1) == index + 1);
            }
        });
    }

    void aDragGetsAnEstimateAndThenWaitsForTheHandToRest() {
        const NoIndexes folder;
        const DrawnPlane plane = DrawnPlane::even(5000);
        for (const bool rests : {false, true}) {
            Tuning tuning = asIfLarge;
            tuning.holdOff = rests ? std::chrono::milliseconds(1) : std::chrono::hours(1);
            QueriedTable table(tuning, plane.table);
            table.watch(plane.gridOf(square));
            Query query = table.query(plane.gridOf(square), "x + y < 100");
            query.isProvisional = true;
            if (rests) {
                QVERIFY(table.matchesScan(table.engine().await(query), plane.gridOf(square), "x + y < 100"));
                continue;
            }
            std::promise<Answer> estimate;
            std::promise<Answer> last;
            std::stop_source stop;
            table.engine().ask(query, stop.get_token(),
                               [&](const Answer& answer) { (answer.isFinal() ? last : estimate).set_value(answer); });
            QCOMPARE(estimate.get_future().get().way, Way::Sample);
            stop.request_stop();
            table.scan(SummaryRequest(), "x > 0");
            QCOMPARE(last.get_future().get().status, Answer::Status::Cancelled);
        }
    }

    void rowsBeyondThirtyTwoBitsAreFound() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("a sanitizer would take minutes over so many rows");
#endif
        const Folder folder;
        const TableInfo info{.rows = LateColumn::start + 400'000, .columns = {{"x", DataType::Float32}}};
        QueriedTable table(Tuning{.largeRows = 1'000'000},
                           std::make_shared<Table>(Table{info, {std::make_shared<LateColumn>()}}));
        const Expression x = Expression::named("x");
        const auto look = [&](int level, std::int64_t first) {
            const LatticeBins bins{level, first, 200};
            return table.watch(GridRequest{{{x, bins}, {x, bins}}}, "x > 0");
        };
        QCOMPARE(look(11, 0).as<Grid>()->inside, 400'000);
        QCOMPARE(look(3, 30'000).as<Grid>()->inside, 1600);
        const Answer deep = look(-4, 16 * 300'000);
        QCOMPARE(deep.way, Way::Index);
        QCOMPARE(deep.as<Grid>()->inside, 13);
        QCOMPARE_GT(deep.rowsRead, 0);

        const Answer picked =
            table.engine().await(table.query(NearestRequest{x, x, {300'000.2, 300'000.2}, {5, 5}}, "x > 0"));
        QCOMPARE_LT(picked.rowsRead, 100'000);
        QCOMPARE(*picked.as<Nearest>()->row, LateColumn::start + 299'999);
    }

    void aHugeWeightDoesNotSwallowTheRowsBeforeIt() {
        const NoIndexes folder;
        for (const double last : {9.0, 1e6}) {
            const std::vector<double> values{1, 2, 3, 4, 5, 6, 7, last};
            QueriedTable table(asIfLarge,
                               TableBuilder().add("x", values).add<double>("w", {1, 1, 1e30, 1, 1, 1, 1, 1}).build());
            const Expression x = Expression::named("x");
            const Statistic weighted{.weight = Expression::named("w")};
            table.watch(GridRequest{{{x, RoundBins{1, 0, 0, 10}}}, {weighted}});
            table.watch(GridRequest{{FineHistogram::sidesAxis(x, 5)}, {weighted}});
            QCOMPARE(
                table.watch(GridRequest{{FineHistogram::sidesAxis(x, 3)}, {weighted}}).as<Grid>()->layers[0].values[1],
                2.0);
        }
    }

    void histogramsZoomAndPanWithoutAScan() {
        const NoIndexes folder;
        int summed = 0;
        checkProperty(
            [&] {
                const DrawnPlane plane = DrawnPlane::draw();
                QueriedTable table(asIfLarge, plane.table);
                const bool isInteger = drawChance(0.25);
                const Expression x = table.resolved(isInteger ? drawOneOf({"id - 700", "id * 100003"}) : "x");
                const Statistic count{.weight = drawChance(0.3) ? std::optional(Expression::named("g")) : std::nullopt};
                const std::string where = drawChance(0.3) ? "g > 2" : "";
                const double centre = isInteger ? 0 : plane.drawPlace().x;
                Interval range{centre, centre + (isInteger ? drawOneOf({2e3, 2e8}) : plane.spread.x)};
                for (int step = 0; step < 5; ++step) {
                    const Bins bins = histogramBins(
                        {.range = range, .quantum = isInteger ? Quantum() : plane.quanta[0], .isInteger = isInteger});
                    for (const Axis& axis : {Axis{x, bins}, FineHistogram::sidesAxis(x, edgeOf(bins, 0))}) {
                        const GridRequest request{{axis}, {count}};
                        const Answer answer = table.watch(request, where);
                        RC_ASSERT(table.matchesScan(answer, request, where));
                        summed += step > 0 && answer.way != Way::Scan && answer.rowsRead == 0 ? 1 : 0;
                    }
                    range = range.scaled(drawBetween(0.2, 1.2), range.centre())
                                .shifted(range.size() * drawBetween(-0.3, 0.3));
                }
            },
            30);
        QCOMPARE_GT(summed, 200);
    }
};

QTEST_GUILESS_MAIN(TestShortcuts)
#include "tst_shortcuts.moc"
