#include "core/analysis/order/row_sample.h"
#include "core/analysis/statistics/tally_builder.h"
#include "core/insight/ranking/overlay.h"
#include "core/insight/ranking/wording.h"
#include "tests/support/check.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <cfloat>
#include <numeric>
#include <random>

using namespace milliard;
using namespace milliard::test;

namespace {

/// Multiples of 1/64, which meet the edges of the core {-1, 3} exactly and survive a float32; and every odd value.
std::vector<double> talliedValues() {
    std::vector<double> values{nullNumber, -nullNumber, HUGE_VAL, -HUGE_VAL, FLT_MAX, -FLT_MAX, 0.0, -0.0, 1};
    std::mt19937 random(1);
    while (values.size() < 10'037) {
        values.push_back(std::round(std::clamp(std::cauchy_distribution<>(0, 300)(random), -1e6, 1e6)) / 64);
        values.push_back(values.size() % 50 == 0 ? nullNumber : 2.5);
    }
    return values;
}

/// By a search of the edges. A value on an edge belongs to the bin that is farther from the centre.
std::vector<std::int64_t> plainTally(std::span<const double> values, const TallyBins& bins, std::size_t step) {
    std::vector<std::int64_t> counts(TallyBins::count);
    for (std::size_t row = 0; row < values.size(); row += step) {
        std::size_t bin = 0;
        while (bin + 1 < counts.size() &&
               (values[row] < bins.centre ? values[row] > bins.edge(bin + 1) : values[row] >= bins.edge(bin + 1))) {
            ++bin;
        }
        counts[bin] += std::isnan(values[row]) ? 0 : 1;
    }
    return counts;
}

/// Of 40,000 rows, those with an id below 400 have an x near 5, where no others are.
std::shared_ptr<const Table> tableWithClump() {
    std::vector<int> ids(40'000);
    std::iota(ids.begin(), ids.end(), 0);
    std::mt19937 random(2);
    std::ranges::shuffle(ids, random);
    std::vector<double> x;
    std::vector<double> y;
    for (const int id : ids) {
        x.push_back(std::uniform_real_distribution<>()(random) + (id < 400 ? 4.5 : 0));
        y.push_back(std::uniform_real_distribution<>(0, id < 400 ? 0.1 : 1)(random));
    }
    return TableBuilder().add("id", ids).add("x", x).add("y", y).build();
}

} // namespace

class TestRanking : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void talliesAreThoseOfASearch() {
        const std::vector<double> values = talliedValues();
        std::vector<int> rows(values.size());
        std::iota(rows.begin(), rows.end(), 0);
        const auto built = TableBuilder()
                               .add("x", values)
                               .add("single", std::vector<float>(values.begin(), values.end()))
                               .add("n", rows)
                               .build();
        const TallyBins bins({-1, 3});
        const std::vector<std::vector<std::int64_t>> all(2, plainTally(values, bins, 1));
        const std::vector<std::vector<std::int64_t>> thirds(2, plainTally(values, bins, 3));
        for (const ScanShape shape : {ScanShape{19, 3}, ScanShape{1000, 2}, ScanShape()}) {
            QueriedTable table(built, shape);
            const TalliesRequest request{{table.resolved("x"), table.resolved("single")}, {{-1, 3}, {-1, 3}}};
            QVERIFY(table.scan(request).as<Tallies>()->counts == all);
            QVERIFY(table.ask<Tallies>(request, "n % 3 = 0").counts == thirds);

            const TalliesRequest split{request.expressions, request.cores,
                                       table.resolved("if(n % 3 = 1, null, n % 3 != 2)")};
            const auto both = table.ask<Tallies>(split);
            QVERIFY(areSound(both, split) && !areSound(both, request));
            QVERIFY(both.countsWhereTrue == thirds);
            QCOMPARE(both.rowsWhereTrue, (std::ssize(values) + 2) / 3);
            const Answer again = table.engine().await(table.query(request));
            QVERIFY(again.way == Answer::Way::Remembered && again.as<Tallies>()->counts == all);
        }
    }

    void noCoreMakesNullsOfValues() {
        QueriedTable table(TableBuilder().add<float>("x", {0, 1e-40F, FLT_MAX, -HUGE_VALF}).build());
        for (const Interval core : {Interval{0, 5e-324}, {-DBL_MAX, DBL_MAX}, {1e300, 2e300}}) {
            const auto tallies =
                table.ask<Tallies>(TalliesRequest{{table.resolved("x"), table.resolved("x + 0.0")}, {core, core}});
            QCOMPARE(ranking::Spread{tallies.counts[0]}.values(), 4);
            QCOMPARE(ranking::Spread{tallies.counts[1]}.values(), 4);
        }
        for (const std::vector<Interval>& cores : {std::vector<Interval>{{1, 1}}, {{0, HUGE_VAL}}, {{0, 1}, {0, 1}}}) {
            VERIFY_CONTAINS(errorOf([&] { table.ask<Tallies>(TalliesRequest{{table.resolved("x")}, cores}); }),
                            "finite range");
        }
    }

    void aHugeTableIsSampledInRuns() {
        const Executor executor(1);
        for (const auto& [rows, runs] : {std::pair<std::int64_t, int>{4'000'000, 4096}, {1'000'000'000, 327}}) {
            const auto table = std::make_shared<Table>(Table{{.rows = rows, .columns = std::vector<ColumnInfo>(400)}});
            const std::vector<std::uint64_t> drawn = sampleRows({table}, 4096, {executor, Scratch(0)}, {}).rows;
            QVERIFY(drawn.size() == 4096 && std::ranges::adjacent_find(drawn, std::greater_equal()) == drawn.end());
            QVERIFY(std::cmp_less(drawn.back(), rows) && std::cmp_greater(drawn.back(), rows / 100 * 99));
            int jumps = 1;
            for (std::size_t index = 1; index < drawn.size(); ++index) {
                jumps += drawn[index] > drawn[index - 1] + 1 ? 1 : 0;
            }
            QVERIFY(jumps <= runs && jumps > runs - 3);
        }
    }

    void anEstimateComesFirstAndHasAllOfASmallSelection() {
        QueriedTable queried(tableWithClump(), ScanShape());
        const Executor executor(3);
        const TableState table{.table = queried.table()};
        std::vector<ranking::Special> estimates;
        const auto find = [&](std::string_view condition) {
            return ranking::findSpecial({queried.engine(), executor, table}, Expression::parse(condition), {}, {},
                                        [&](const ranking::Special& each) { estimates.push_back(each); });
        };
        const ranking::Special exact = find("id < 400");
        const ranking::Special first = estimates.at(0);
        QVERIFY(exact.isExact && !first.isExact);
        VERIFY_CONTAINS(summaryOf(first), "An estimate");
        QVERIFY(first.columns[0].selected.values() == 400 && first.columns[0].rest.values() < 4096);
        QCOMPARE(exact.columns[0].rest.values(), 39'600);
        QVERIFY(exact.columns[0].score > 0.95 && first.columns[0].score > 0.9);
        // A tenth of the range leaves 400 in 4,360 to be said, instead of in 40,000.
        QVERIFY(std::abs(exact.columns[1].score - 0.40) < 0.03 && std::abs(first.columns[1].score - 0.40) < 0.04);

        const ranking::Overlay overlay = overlayOf(exact.columns[0]);
        const auto peakOf = [&](const std::vector<double>& bars) {
            return overlay.range->at(static_cast<double>(std::ranges::max_element(bars) - bars.begin()) / 48);
        };
        QVERIFY(std::abs(peakOf(overlay.selected) - 5) < 0.7 && std::abs(peakOf(overlay.rest) - 0.5) < 0.7);

        // These fetch their rows, now that the tallies of all are remembered.
        COMPARE_TEXT(reportOn(find("id <= 399"), 9), reportOn(exact, 9));
        QCOMPARE(find("id >= 400").columns[1].score, exact.columns[1].score);
    }

    void rankingsAreTheSameOnOneThreadAndCanBeCancelled() {
        const TableState table{.table = LocalEngine::adopt(tableWithClump(), "test")};
        const auto report = [&](int threads, const Progress& progress) {
            const Executor executor(threads);
            LocalEngine engine(executor, Tuning{.shape = {512, 2}});
            const ranking::Means means{engine, executor, table};
            return reportOn(ranking::findSpecial(means, Expression::parse("id < 4000"), {}, progress), 9) +
                   reportOn(ranking::findPlanes(means, {}, {}, progress), 9);
        };
        COMPARE_TEXT(report(1, {}), report(4, {}));
        const std::stop_source stop;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 report(2, Progress(stop.get_token(), [&](double) { stop.request_stop(); })));
    }
};

QTEST_GUILESS_MAIN(TestRanking)
#include "tst_ranking.moc"
