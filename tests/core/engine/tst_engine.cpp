#include "core/engine/queried_rows.h"
#include "core/engine/result_cache.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <condition_variable>
#include <numeric>
#include <set>
#include <thread>

using namespace milliard;
using namespace milliard::test;

namespace {

using Status = Answer::Status;

/// A column whose values are its row numbers. It counts the rows read, and can be made slow or broken.
class WatchedColumn : public Column {
public:
    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        rowsRead += static_cast<std::int64_t>(rows.count);
        rowsRead.notify_all();
        isHeld.wait(true);
        if (isSlow) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        if (brokenRow >= rows.first && brokenRow < rows.first + static_cast<std::int64_t>(rows.count)) {
            fail("row {} is broken", brokenRow);
        }
        const std::span<std::int64_t> values = buffer.values<std::int64_t>(rows.count);
        for (std::size_t index = 0; index < rows.count; ++index) {
            values[index] = rows.rowAt(index);
        }
        return Chunk::of(values);
    }

    void release() {
        isHeld = false;
        isHeld.notify_all();
    }

    mutable std::atomic<std::int64_t> rowsRead = 0;
    std::atomic<bool> isHeld = false;
    std::atomic<bool> isSlow = false;
    std::int64_t brokenRow = -1;
};

/// Two such columns, x and y.
struct WatchedTable {
    explicit WatchedTable(std::int64_t rows) {
        static int made = 0;
        table->info.rows = rows;
        table->fingerprint = Digest().with(++made);
    }

    std::shared_ptr<WatchedColumn> x = std::make_shared<WatchedColumn>();
    std::shared_ptr<WatchedColumn> y = std::make_shared<WatchedColumn>();
    std::shared_ptr<Table> table =
        std::make_shared<Table>(Table{{.columns = {{"x", DataType::Int64}, {"y", DataType::Int64}}}, {x, y}});
};

/// A query on its way, and the answers that it has had.
class Asked {
public:
    Asked(Engine& engine, Query query) {
        engine.ask(std::move(query), m_stop.get_token(), [this](const Answer& answer) {
            const std::lock_guard lock(m_mutex);
            m_answers.push_back(answer);
            m_arrival.notify_all();
        });
    }
    ~Asked() {
        cancel();
        last();
    }

    void cancel() { m_stop.request_stop(); }

    Answer first() {
        std::unique_lock lock(m_mutex);
        m_arrival.wait(lock, [this] { return !m_answers.empty(); });
        return m_answers.front();
    }

    Answer last() {
        std::unique_lock lock(m_mutex);
        m_arrival.wait(lock, [this] { return !m_answers.empty() && m_answers.back().isFinal(); });
        return m_answers.back();
    }

private:
    std::stop_source m_stop;
    std::mutex m_mutex;
    std::condition_variable m_arrival;
    std::vector<Answer> m_answers;
};

/// Keeps an engine's scans waiting while it lives, so that those asked meanwhile start together.
class Roadblock {
public:
    explicit Roadblock(Engine& engine) {
        m_rows.x->isHeld = true;
        m_asked.emplace(
            engine, Query{LocalEngine::adopt(m_rows.table, "roadblock"), {}, SummaryRequest{{Expression::named("x")}}});
        m_rows.x->rowsRead.wait(0);
    }
    ~Roadblock() { m_rows.x->release(); }

private:
    WatchedTable m_rows{1};
    std::optional<Asked> m_asked;
};

SummaryRequest summarise(std::string_view expression) {
    return {{Expression::parse(expression)}};
}

GridRequest histogram(double high, std::int64_t bins) {
    return {{{Expression::named("x"), EvenBins{0, high, bins}}}};
}

/// No test could wait for a scan of so many rows.
constexpr std::int64_t endless = std::int64_t{1} << 40;

} // namespace

class TestEngine : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theExecutorVisitsEachIndexOnceAndRethrows() {
        const Executor executor(3);
        std::vector<int> visits(1000);
        std::vector<int> perWorker(executor.workers());
        executor.forEach(visits.size(), [&](std::size_t index, std::size_t worker) {
            ++visits[index];
            ++perWorker.at(worker);
        });
        QCOMPARE(visits, std::vector(1000, 1));
        QCOMPARE(std::reduce(perWorker.begin(), perWorker.end()), 1000);
        COMPARE_TEXT(errorOf([&] { executor.forEach(9, [](std::size_t, std::size_t) { fail("oops"); }); }), "oops");
    }

    void anyRoundOfTheWalkCoversEachRowOnce() {
        const Executor executor(3);
        checkProperty([&] {
            std::vector<int> visits(drawInteger(0, 700));
            const ScanShape shape{drawOneOf<std::size_t>({1, 2, 7}), drawOneOf<std::size_t>({1, 3})};
            ScanDriver driver(std::ssize(visits), shape, executor);
            driver.advance(drawInteger(1, driver.blockCount()), [](RowRange, std::size_t) {});
            const auto visit = [&](RowRange rows, std::size_t) {
                std::for_each_n(visits.begin() + rows.first, rows.count, [](int& count) { ++count; });
            };
            std::int64_t rows = 0;
            for (std::int64_t left = driver.blockCount(); left > 0;) {
                const bool isHurried = drawChance(0.5);
                const ScanDriver::Stretch stretch =
                    driver.advance(drawInteger(1, left), visit, [=] { return isHurried; });
                left -= stretch.blocks;
                rows += stretch.rows;
            }
            RC_ASSERT(visits == std::vector(visits.size(), 1));
            RC_ASSERT(rows == std::ssize(visits));
        });
    }

    void waitingQueriesShareOnePass() {
        const WatchedTable rows(1000);
        QueriedTable table(rows.table);
        std::optional<Roadblock> roadblock(std::in_place, table.engine());
        Asked grid(table.engine(), table.query(histogram(1000, 2)));
        Asked selected(table.engine(), table.query(histogram(1000, 2), "x % 10 = 0"));
        Asked summary(table.engine(), table.query(summarise("2 * x")));
        roadblock.reset();

        QCOMPARE(grid.last().as<Grid>()->layers[0].values, std::vector({500.0, 500.0}));
        QCOMPARE(selected.last().as<Grid>()->layers[0].values, std::vector({50.0, 50.0}));
        QCOMPARE(summary.last().as<Summary>()->columns[0].mean, 999.0);
        QCOMPARE(rows.x->rowsRead.load(), 1000);
    }

    void estimatesComeFirstAndALateQueryJoinsThePass() {
        constexpr std::int64_t count = 200'000;
        const WatchedTable rows(count);
        rows.x->isSlow = true;
        QueriedTable table(rows.table);
        Query query = table.query(histogram(count, 2));
        query.wantsEstimates = true;
        Asked early(table.engine(), query);

        const Answer estimate = early.first();
        QCOMPARE(estimate.status, Status::Estimate);
        QVERIFY(estimate.progress > 0 && estimate.progress < 1);
        QCOMPARE(estimate.as<Grid>()->inside, count);

        Asked late(table.engine(), table.query(summarise("x")));
        const Answer progressOnly = late.first();
        QVERIFY(progressOnly.status == Status::Estimate && !progressOnly.result);

        rows.x->isSlow = false;
        QCOMPARE(early.last().as<Grid>()->layers[0].values, std::vector(2, count / 2.0));
        QCOMPARE(late.last().as<Summary>()->rows, count);
        QCOMPARE(late.last().as<Summary>()->columns[0].mean, (count - 1) / 2.0);
        QCOMPARE_LT(rows.x->rowsRead.load(), 2 * count);
    }

    void anyStretchOfASortedTableIsAFairSample() {
        const Executor executor(1);
        std::vector<int> tenths(10);
        ScanDriver(endless, {2048, 1, 4}, executor).advance(400, [&](RowRange rows, std::size_t) {
            ++tenths.at(rows.first * 10 / endless);
        });
        QVERIFY(std::ranges::min(tenths) >= 32 && std::ranges::max(tenths) <= 48);
    }

    void everyKindOfWorkCanBeCancelled() {
        const WatchedTable rows(endless);
        QueriedTable table(rows.table, {});
        for (const Request& request :
             {Request(histogram(1, 1)), Request(ProfileRequest{Expression::named("x")}), Request(RowsRequest())}) {
            Query query = table.query(request, "x < 0");
            query.mayReuse = false;
            const std::int64_t before = rows.x->rowsRead;
            Asked asked(table.engine(), query);
            rows.x->rowsRead.wait(before);
            asked.cancel();
            QCOMPARE(asked.last().status, Status::Cancelled);
        }
    }

    void cancellingOrFailingLeavesTheOthersAlone() {
        const WatchedTable rows(1000);
        rows.y->brokenRow = 501;
        QueriedTable table(rows.table);
        std::optional<Roadblock> roadblock(std::in_place, table.engine());
        Asked cancelled(table.engine(), table.query(summarise("x"), "x > 0"));
        Asked failing(table.engine(), table.query(summarise("y"), "x > 0"));
        Asked sound(table.engine(), table.query(summarise("-x"), "x > 0"));
        cancelled.cancel();
        roadblock.reset();

        QCOMPARE(cancelled.last().status, Status::Cancelled);
        COMPARE_TEXT(failing.last().error, "row 501 is broken");
        QCOMPARE(sound.last().as<Summary>()->columns[0].mean, -500.0);
        QCOMPARE(table.ask<Summary>(summarise("x"), "x > 0").rows, 999);
    }

    void closingTheEngineAnswersWhatIsLeft() {
        const WatchedTable rows(endless);
        std::optional<QueriedTable> table(std::in_place, rows.table, ScanShape());
        Asked scan(table->engine(), table->query(summarise("x")));
        Asked stream(table->engine(), table->query(RowsRequest(), "x < 0"));
        table.reset();
        QCOMPARE(scan.last().status, Status::Cancelled);
        QCOMPARE(stream.last().status, Status::Cancelled);
    }

    void aLongScanDoesNotHoldUpAnotherTable() {
        const WatchedTable huge(endless);
        QueriedTable table(WatchedTable(10).table, {});
        const Asked background(table.engine(), {LocalEngine::adopt(huge.table, "huge"), {}, summarise("x")});
        QCOMPARE(table.ask<Summary>(summarise("x")).rows, 10);
    }

    void theViewUnderTheHandGoesFirst() {
        const WatchedTable rows(1000);
        QueriedTable table(rows.table);
        std::optional<Roadblock> roadblock(std::in_place, table.engine());
        Asked other(table.engine(), table.query(summarise("y")));
        Query query = table.query(summarise("x"));
        query.isUnderHand = true;
        std::atomic<std::int64_t> othersRowsBefore = -1;
        table.engine().ask(query, {}, [&](const Answer&) { othersRowsBefore = rows.y->rowsRead.load(); });
        roadblock.reset();
        QCOMPARE(other.last().as<Summary>()->rows, 1000);
        QCOMPARE(othersRowsBefore.load(), 0);
    }

    void theViewsThatFollowASelectionShareTheHandsPass() {
        const WatchedTable rows(1000);
        QueriedTable table(rows.table);
        std::optional<Roadblock> roadblock(std::in_place, table.engine());
        Asked linked(table.engine(), table.query(summarise("x"), "y >= 0"));
        Query query = table.query(histogram(1000, 2), "y >= 0");
        query.isUnderHand = true;
        Asked hand(table.engine(), query);
        roadblock.reset();
        QCOMPARE(linked.last().as<Summary>()->rows, hand.last().as<Grid>()->inside);
        QCOMPARE(rows.x->rowsRead.load(), 1000);
    }

    void aSurveyOutlivesTheViewThatStartedIt() {
        const Folder folder;
        const WatchedTable rows(1000);
        QueriedTable table(asIfLarge, rows.table);
        std::stop_source closing;
        std::stop_source staying;
        Query bars = table.query(histogram(1000, 2));
        bars.watching = closing.get_token();
        Query map = table.query(GridRequest{
            {{Expression::named("x"), LatticeBins{2, 0, 250}}, {Expression::named("y"), LatticeBins{2, 0, 250}}}});
        map.watching = staying.get_token();
        std::optional<Roadblock> roadblock(std::in_place, table.engine());
        const Asked first(table.engine(), bars);
        const Asked second(table.engine(), map);
        rows.x->isHeld = true;
        roadblock.reset();
        rows.x->rowsRead.wait(0);
        closing.request_stop();
        rows.x->release();
        table.waitUntilIdle();
        QVERIFY(table.engine().indexing().latest);
    }

    void stoppingEndsWhatWasBegunUnasked() {
        const Folder folder;
        const WatchedTable rows(endless / 16);
        QueriedTable table(rows.table, {});
        std::stop_source watch;
        Query query = table.query(histogram(1000, 2));
        query.watching = watch.get_token();
        {
            const Asked asked(table.engine(), query);
            rows.x->rowsRead.wait(0);
        }
        QVERIFY(!table.engine().indexing().isIdle);
        table.engine().stopIndexing(Engine::Stop::ForNow);
        QTRY_VERIFY(table.engine().indexing().isIdle);
    }

    void nothingIsShownFromAFileThatChanged() {
        const WatchedTable rows(10);
        rows.table->checkIntact = [] { fail("the file shrank"); };
        QueriedTable table(rows.table);
        for (const Request& request :
             {Request(summarise("x")), Request(ProfileRequest{Expression::named("x")}), Request(RowsRequest())}) {
            COMPARE_TEXT(Asked(table.engine(), table.query(request)).first().error, "the file shrank");
        }
    }

    void aWrongQueryFailsWithoutReading() {
        const WatchedTable rows(10);
        QueriedTable table(rows.table);
        VERIFY_CONTAINS(Asked(table.engine(), table.query(summarise("z"))).last().error, "no column z");
        VERIFY_CONTAINS(Asked(table.engine(), table.query(RowsRequest(), "x / 2")).last().error,
                        "a condition is needed");
        QCOMPARE(rows.x->rowsRead.load(), 0);
    }

    void answersAndMasksAreReused() {
        const WatchedTable rows(1000);
        QueriedTable table(rows.table);
        Query query = table.query(histogram(1000, 2), "y < 700");
        QCOMPARE(table.engine().await(query).way, Answer::Way::Scan);
        QCOMPARE(table.engine().await(query).way, Answer::Way::Remembered);
        QCOMPARE(table.ask<Grid>(histogram(1000, 4), "y < 700").layers[0].values,
                 std::vector({250.0, 250.0, 200.0, 0.0}));
        QCOMPARE(rows.y->rowsRead.load(), 1000);
        QCOMPARE(rows.x->rowsRead.load(), 2 * 700);

        query.mayReuse = false;
        QCOMPARE(table.engine().await(query).way, Answer::Way::Scan);
        QCOMPARE(rows.y->rowsRead.load(), 2000);
    }

    void keysTellQueriesApart() {
        const WatchedTable rows(10);
        const QueriedTable table(rows.table);
        GridRequest weighted = histogram(1, 1);
        weighted.statistics[0].weight = Expression::named("y");
        const auto byCategory = [](const char* name) { return GridRequest{{{Expression(), CategoryBins{{name}}}}}; };
        const std::vector<Query> queries{table.query(histogram(1, 1)),
                                         table.query(histogram(1, 2)),
                                         table.query(histogram(std::nextafter(1.0, 2), 1)),
                                         table.query(histogram(1, 1), "x > 1"),
                                         table.query(weighted),
                                         table.query(summarise("x + 1")),
                                         table.query(summarise("x + 1.0")),
                                         table.query(byCategory("\xFE")),
                                         table.query(byCategory("\xFF")),
                                         {LocalEngine::adopt(rows.table, "test"), {}, histogram(1, 1)}};
        std::set<Digest> keys;
        std::ranges::transform(queries, std::inserter(keys, keys.end()), &Query::key);
        QCOMPARE(keys.size(), queries.size());

        ++rows.table->info.columns[1].revision;
        QVERIFY(keys.contains(table.query(histogram(1, 1)).key()));
        QVERIFY(!keys.contains(table.query(weighted).key()));
        COMPARE_TEXT(table.query(summarise("x"), "y>1").serialised(),
                     R"({"request":{"expressions":["x"],"kind":"summary"},"where":"y > 1"})");
    }

    void theCacheDropsTheLeastRecentlyUsed() {
        ResultCache cache(30);
        const auto insert = [&](int value, std::size_t bytes) {
            cache.insert(Digest().with(value), std::make_shared<int>(value), bytes);
        };
        const auto has = [&](int value) { return cache.find<int>(Digest().with(value)) != nullptr; };
        insert(1, 10);
        insert(2, 10);
        insert(3, 10);
        QVERIFY(has(1));
        insert(4, 15);
        insert(5, 31);
        QCOMPARE(std::vector({has(1), has(2), has(3), has(4), has(5)}), std::vector({true, false, false, true, false}));
    }

    void rowsComeInOrder() {
        QueriedTable table(WatchedTable(200).table);
        checkProperty([&] {
            const RowsRequest request{
                {Expression::named("x")}, drawInteger(0, 210), drawOneOf<std::int64_t>({0, 1, 9, INT64_MAX})};
            const std::int64_t every = drawOneOf({1, 3, 70});
            std::string expected;
            for (std::int64_t row = request.first, taken = 0; row < 200 && taken < request.limit; ++row) {
                taken += row % every == 0 ? 1 : 0;
                expected += row % every == 0 ? fmt::format(" {}", row) : "";
            }
            RC_ASSERT(table.valuesOf(request, fmt::format("y % {} = 0", every)) == expected.erase(0, 1));
        });
    }

    void theLastWindowOfAHugeTableReadsOnlyItself() {
        const WatchedTable rows(3'000'000'000);
        COMPARE_TEXT(QueriedTable(rows.table, {}).valuesOf({{Expression::named("x")}, 2'999'999'998, 50}),
                     "2999999998 2999999999");
        QCOMPARE(rows.x->rowsRead.load(), 2);
    }

    void aConsumerCanEndItsStream() {
        QueriedTable table(WatchedTable(endless).table);
        const auto refuse = [](const Batch&) { fail("the disk is full"); };
        COMPARE_TEXT(errorOf([&] { table.engine().await(table.query(RowsRequest()), {}, refuse); }),
                     "the disk is full");
    }

    void queriedRowsKeepNamesAndUnits() {
        const std::vector<float> colours{0.5F, NAN, 2, 3};
        QueriedTable table(TableBuilder()
                               .add({"B-V", DataType::Float32, "mag"}, Chunk::of(std::span(colours)))
                               .add<int>("n", {1, 2, 3, 4})
                               .build());
        QueriedRows::Choice choice{storedColumns(table.table()->info()), Expression::parse("N > 1"), 2};
        choice.columns.push_back({"half", Expression::parse("n / 2")});
        const QueriedRows rows(table.engine(), table.table(), table.scope(), choice, {});
        QCOMPARE(rows.info().rows, 2);
        COMPARE_TEXT(rows.info().columns[0].name + " in " + rows.info().columns[0].unit, "B-V in mag");

        std::string text;
        rows.read(std::array<std::size_t, 2>{2, 0},
                  [&](std::size_t count, std::span<const Chunk> columns) {
                      for (std::size_t row = 0; row < count; ++row) {
                          text += fmt::format("({} {})", toText(valueAt(columns[0], row)),
                                              toText(valueAt(columns[1], row)));
                      }
                  },
                  {});
        COMPARE_TEXT(text, "(1 null)(1.5 2)");

        choice.columns.push_back({"n", Expression()});
        COMPARE_TEXT(
            errorOf([&] { const QueriedRows twice(table.engine(), table.table(), table.scope(), choice, {}); }),
            "two columns would be named n");
    }

    void manyThreadsMayAskAtOnce() {
        QueriedTable table(WatchedTable(500).table);
        std::vector<std::int64_t> totals(4);
        Executor(4).onEveryWorker([&](std::size_t asker) {
            for (int bound = 1; bound <= 30; ++bound) {
                const std::string where = fmt::format("y < {}", bound);
                const Asked abandoned(table.engine(), table.query(summarise("x"), where));
                totals[asker] += table.ask<Grid>(histogram(500, static_cast<std::int64_t>(asker) + 1), where).inside;
                totals[asker] += table.ask<Profile>(ProfileRequest{Expression::named("x")}, where).values;
            }
        });
        QCOMPARE(totals, std::vector<std::int64_t>(4, 930));
    }
};

QTEST_GUILESS_MAIN(TestEngine)
#include "tst_engine.moc"
