#include "core/base/limits.h"
#include "tests/support/check.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <numeric>

using namespace milliard;
using namespace milliard::test;

namespace {

template <class T>
ColumnSummary summaryOf(const std::vector<T>& values, const std::vector<std::uint8_t>& nulls = {},
                        ScanShape shape = twoRowChunks) {
    QueriedTable table(TableBuilder().add("x", values, nulls).build(), shape);
    return table.ask<Summary>(SummaryRequest{{Expression::named("x")}}).columns[0];
}

std::string countAndExtremes(const ColumnSummary& summary) {
    return fmt::format("{}: {} to {}", summary.count, toText(summary.min), toText(summary.max));
}

template <class T>
Profile profileOf(const std::vector<T>& values, std::string_view where = "") {
    return QueriedTable(TableBuilder().add("x", values).build())
        .ask<Profile>(ProfileRequest{Expression::named("x")}, where);
}

} // namespace

class TestAnalysis : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void deviationsSurviveRounding() {
        for (const ScanShape shape : {twoRowChunks, ScanShape()}) {
            const ColumnSummary constant = summaryOf(std::vector(100, 0.0179862099620915), {}, shape);
            QVERIFY(constant.deviation == 0 && constant.mean == 0.0179862099620915);
            QVERIFY(isClose(summaryOf<double>({1000000000.1, 1000000000.2, 1000000000.3}, {}, shape).deviation, 0.08165,
                            1e-5));
        }
    }

    void extremesKeepTheirTypeAndSkipNulls() {
        COMPARE_TEXT(
            countAndExtremes(summaryOf<std::int64_t>({0, 0, 4295806720123456790, 4295806720123456789}, {1, 1, 0, 0})),
            "2: 4295806720123456789 to 4295806720123456790");
        COMPARE_TEXT(countAndExtremes(summaryOf<std::uint64_t>({UINT64_MAX, 7, 1})), "3: 1 to 18446744073709551615");
        COMPARE_TEXT(countAndExtremes(summaryOf<float>({NAN, 12.3F, -0.1F})), "2: -0.1 to 12.3");
    }

    void aSummaryOfNoValuesIsNull() {
        for (const ColumnSummary& summary :
             {summaryOf<double>({}), summaryOf<double>({nullNumber}), summaryOf<int>({1}, {1})}) {
            COMPARE_TEXT(countAndExtremes(summary), "0: null to null");
            QVERIFY(std::isnan(summary.mean) && std::isnan(summary.deviation));
        }
    }

    void anInfinityIsAValue() {
        const ColumnSummary summary = summaryOf<double>({HUGE_VAL, 1, 2, 3, 4});
        COMPARE_TEXT(countAndExtremes(summary), "5: 1 to inf");
        QCOMPARE(summary.mean, HUGE_VAL);
    }

    void theFirstRangeLeavesAnOutlierOut() {
        std::vector<double> values(1000, 1e6);
        for (int row = 0; row < 999; ++row) {
            values[row] = std::sqrt(row / 998.0);
        }
        const Interval range = profileOf(values).firstRange();
        QVERIFY(range.low <= 0.1 && range.high >= 1 && range.high < 2);
    }

    void theFirstRangeIsNeverEmpty() {
        for (const std::vector<double>& values :
             std::vector<std::vector<double>>{{}, {nullNumber}, {0}, {-7}, {1e300, 1e300}, {3, 3, HUGE_VAL}}) {
            const Profile profile = profileOf(values);
            const Interval range = profile.firstRange();
            QVERIFY(!profile.varies());
            QVERIFY(range.low < profile.extremes.low && profile.extremes.high < range.high &&
                    std::isfinite(range.size()));
        }
    }

    void aProfileSamplesAllOfASortedTable() {
        std::vector<int> sorted(2'000'000);
        std::iota(sorted.begin(), sorted.end(), 0);
        const Profile whole = profileOf(sorted);
        QVERIFY(whole.bulk.low < 20'000 && whole.bulk.high > 1'980'000);
        QCOMPARE(whole.values, 2'000'000);
        QVERIFY(profileOf(sorted, "x from 1234567 to 1234569").extremes == Interval(1234567, 1234569));
    }

    void quantaAreFound() {
        checkProperty(
            [] {
                const auto step = drawOneOf({0.001, 0.01, 0.03, 0.05, 0.25, 1.0 / 3, 1.0, 7.0, 200.0});
                const double origin = step * drawOneOf({0.0, 0.5});
                const auto values =
                    drawMany(600, [=] { return origin + step * static_cast<double>(drawInteger(-100, 900)); });
                const Quantum found =
                    (drawChance(0.5) ? profileOf(values) : profileOf(std::vector<float>(values.begin(), values.end())))
                        .quantum;
                RC_LOG() << fmt::format("{} + {} n is taken for {} + {} n", origin, step, found.origin, found.step);
                RC_ASSERT(isClose(found.step, step, 1e-6));
                RC_ASSERT(std::abs(std::remainder(found.origin - origin, step)) < step / 100);
            },
            60);
    }

    void aContinuumHasNoQuantum() {
        checkProperty(
            [] {
                const auto values = drawMany(drawOneOf({30, 600}), [] { return drawBetween(10, 20); });
                RC_ASSERT(profileOf(values).quantum.step == 0.0);
                RC_ASSERT(profileOf(std::vector<float>(values.begin(), values.end())).quantum.step == 0.0);
            },
            30);
    }

    void theNearestRowLiesWithinReach() {
        QueriedTable table(
            TableBuilder().add<double>("x", {0, nullNumber, 3, 0, 3, 9}).add<int>("y", {9, 0, 0, 2, 0, 9}).build());
        const auto nearest = [&](Point reach, std::string_view where = "") {
            return table
                .ask<Nearest>(NearestRequest{Expression::named("x"), Expression::named("y"), {0, 0}, reach}, where)
                .row.value_or(-1);
        };
        QCOMPARE(nearest({10, 10}), 3);
        QCOMPARE(nearest({100, 10}), 2);
        QCOMPARE(nearest({10, 10}, "y > 2"), 0);
        QCOMPARE(nearest({10, 10}, "x > 5"), -1);
    }

    void categoriesAreCountedUpToTheLimit() {
        std::vector<std::string> names(limits::categories + 1);
        for (std::size_t index = 0; index < names.size(); ++index) {
            names[index] = std::to_string(index);
        }
        QueriedTable table(TableBuilder().add("s", std::vector<std::string_view>(names.begin(), names.end())).build());
        const auto lengths = table.ask<Categories>(
            CategoriesRequest{Expression::parse("if(length(s) = 1, 'one', if(length(s) = 2, 'two', null))")});
        QVERIFY(lengths.counts == decltype(lengths.counts)({{"one", 10}, {"two", 90}}));

        const CategoriesRequest all{Expression::named("s")};
        QCOMPARE(table.ask<Categories>(all, "s != '0'").counts.size(), limits::categories);
        VERIFY_CONTAINS(errorOf([&] { table.ask<Categories>(all); }), "more than 1,000 different values");
    }

    void theChecksumCoversEveryChunk() {
        QueriedTable table(TableBuilder().add<std::uint16_t>("x", {0x0101, 2, 3, 4, 250}).build());
        QCOMPARE(table.ask<Checksum>(ChecksumRequest{{Expression::named("x")}}).sum, 5U);
    }
};

QTEST_GUILESS_MAIN(TestAnalysis)
#include "tst_analysis.moc"
