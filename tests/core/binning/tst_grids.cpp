#include "core/base/limits.h"
#include "core/binning/histogram_bins.h"
#include "core/engine/grid_rows.h"
#include "tests/support/check.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <fmt/format.h>

#include <numeric>

using namespace milliard;
using namespace milliard::test;

namespace {

using Kind = Statistic::Kind;

template <class T>
std::shared_ptr<const Table> columnX(const std::vector<T>& values, const std::vector<std::uint8_t>& nulls = {}) {
    return TableBuilder().add("x", values, nulls).build();
}

template <class T>
std::vector<T> steps(int count, double divisor = 1, double first = 0) {
    std::vector<T> values(count);
    for (int index = 0; index < count; ++index) {
        values[index] = static_cast<T>(index / divisor + first);
    }
    return values;
}

Axis axisOf(std::string_view expression, Bins bins) {
    return {Expression::parse(expression), std::move(bins)};
}

/// The cells, and then the rows that are in none.
std::string gridText(std::shared_ptr<const Table> table, const std::vector<Axis>& axes,
                     std::string_view statistic = "count") {
    const auto grid = QueriedTable(std::move(table)).ask<Grid>(GridRequest{axes, {Statistic::parse(statistic)}});
    const GridLayer& layer = grid.layers[0];
    std::string text;
    for (std::size_t cell = 0; cell < layer.values.size(); ++cell) {
        text +=
            toText(layer.integers.empty() ? valueAt(Chunk::of(std::span(layer.values)), cell) : layer.integers[cell]) +
            " ";
    }
    return text + fmt::format("({} outside, {} null)", grid.outside, grid.null);
}

struct Observation {
    double a;
    double b;
    double weight;
};

/// In two passes, as textbooks have it.
double textbook(Kind kind, const std::vector<Observation>& cell) {
    const auto sum = [&](const auto& term) {
        return std::accumulate(cell.begin(), cell.end(), 0.0L, [&](long double total, const Observation& each) {
            return total + each.weight * term(each);
        });
    };
    const long double weight = sum([](const Observation&) { return 1.0L; });
    if (cell.empty() || kind == Kind::Count) {
        return kind == Kind::Count ? static_cast<double>(weight) : nullNumber;
    }
    const auto meanOf = [&](double Observation::* value) {
        const long double origin = cell[0].*value;
        return origin + sum([&](const Observation& each) { return each.*value - origin; }) / weight;
    };
    const auto covariance = [&](double Observation::* p, double Observation::* q) {
        const long double meanP = meanOf(p);
        const long double meanQ = meanOf(q);
        return sum([&](const Observation& each) { return (each.*p - meanP) * (each.*q - meanQ); }) / weight;
    };
    constexpr auto a = &Observation::a;
    constexpr auto b = &Observation::b;
    const std::map<Kind, long double> results{
        {Kind::Sum, meanOf(a) * weight},
        {Kind::Mean, meanOf(a)},
        {Kind::Min, std::ranges::min(cell, {}, a).a},
        {Kind::Max, std::ranges::max(cell, {}, a).a},
        {Kind::Variance, covariance(a, a)},
        {Kind::Deviation, std::sqrt(covariance(a, a))},
        {Kind::Covariance, covariance(a, b)},
        {Kind::Correlation, covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b))}};
    return static_cast<double>(results.at(kind));
}

std::vector<double> drawColumn(std::size_t rows, double low, double high) {
    return drawMany(rows, [=] { return drawChance(0.08) ? nullNumber : drawBetween(low, high); });
}

} // namespace

class TestGrids : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void everyStatisticAgreesWithTheTextbook() {
        checkProperty([] {
            const std::size_t rows = drawInteger(0, 500);
            const auto offset = drawOneOf({0.0, 1e6});
            const std::vector<double> a = drawColumn(rows, offset - 1, offset + 1);
            const std::vector<double> b = drawColumn(rows, -1, 1);
            const std::vector<double> weights = drawColumn(rows, 0.5, 2);
            TableBuilder table;
            table.add("a", a).add("b", b).add("w", weights);

            GridRequest request{{}, {}};
            std::vector<double> cellOfRow(rows);
            for (std::int64_t axis = drawInteger(1, 4); axis > 0; --axis) {
                // 64 bins make a padded pitch.
                const std::int64_t count = axis == 1 && drawChance(0.3) ? 64 : drawInteger(1, 3);
                const auto high = static_cast<double>(count);
                const std::vector<double> x = drawColumn(rows, -0.1, high + 0.1);
                table.add(fmt::format("x{}", axis), x);
                request.axes.push_back(axisOf(fmt::format("x{}", axis), EvenBins{0, high, count}));
                for (std::size_t row = 0; row < rows; ++row) {
                    cellOfRow[row] =
                        cellOfRow[row] * high + (x[row] < 0 || x[row] > high ? -HUGE_VAL : std::floor(x[row]));
                }
            }
            const bool isWeighted = drawChance(0.5);
            for (const char* text : {"count", "count(a)", "sum(a)", "mean(a)", "min(a)", "max(a)", "var(a)", "std(a)",
                                     "cov(a, b)", "corr(a, b)"}) {
                request.statistics.emplace_back(Statistic::parse(text)).weight =
                    isWeighted ? std::optional(Expression::named("w")) : std::nullopt;
            }
            const auto grid =
                QueriedTable(table.build(), {drawOneOf<std::size_t>({2, 13, 2048}), 2}).ask<Grid>(request);

            RC_ASSERT(grid.inside == std::ranges::count_if(cellOfRow, [](double cell) { return cell >= 0; }));
            RC_ASSERT(grid.outside == std::ranges::count(cellOfRow, -HUGE_VAL));
            RC_ASSERT(grid.inside + grid.outside + grid.null == std::ssize(cellOfRow));
            for (std::size_t layer = 0; layer < request.statistics.size(); ++layer) {
                const Statistic& statistic = request.statistics[layer];
                const std::size_t used = statistic.arguments.size();
                std::vector<std::vector<Observation>> cells(grid.layers[layer].values.size());
                for (std::size_t row = 0; row < rows; ++row) {
                    const Observation seen{used > 0 ? a[row] : 0, used > 1 ? b[row] : 0, isWeighted ? weights[row] : 1};
                    if (cellOfRow[row] >= 0 && !std::isnan(seen.a + seen.b + seen.weight)) {
                        cells.at(static_cast<std::size_t>(cellOfRow[row])).push_back(seen);
                    }
                }
                for (std::size_t cell = 0; cell < cells.size(); ++cell) {
                    const double expected = textbook(statistic.kind, cells[cell]);
                    const double actual = grid.layers[layer].values[cell];
                    if (!isClose(actual, expected, used > 0 && offset > 0 ? 1e-7 : 1e-12, 1)) {
                        RC_FAIL(fmt::format("{} is {}, not {}", statistic.text(), actual, expected));
                    }
                }
            }
        });
    }

    void edgesAreNumpys() {
        COMPARE_TEXT(gridText(columnX<int>({1, 1, 2, 2, 3, 3, 10, 10}), {axisOf("x", EvenBins{1, 10, 9})}),
                     "2 2 2 0 0 0 0 0 2 (0 outside, 0 null)");
        COMPARE_TEXT(gridText(columnX(steps<int>(100)), {axisOf("x", EvenBins{0, 100, 100})}),
                     fmt::format("{} (0 outside, 0 null)", fmt::join(std::vector(100, 1), " ")));
        // These counts are numpy.histogramdd's, whose edge 3 * 0.1 lies above 0.3.
        COMPARE_TEXT(gridText(columnX(steps<double>(11, 10)), {axisOf("x", EvenBins{0, 1, 10})}),
                     "1 1 2 0 1 2 1 0 1 2 (0 outside, 0 null)");
        COMPARE_TEXT(gridText(columnX(steps<float>(11, 10)), {axisOf("x", EvenBins{0, 1, 10})}),
                     "1 1 1 1 1 1 2 0 2 1 (0 outside, 0 null)");
        COMPARE_TEXT(gridText(columnX(steps<double>(31, 10, -1)), {axisOf("x", EvenBins{-1, 2, 30})}),
                     "1 1 1 1 1 2 1 0 1 1 1 2 0 2 0 1 2 0 2 0 1 1 2 1 0 1 1 2 1 1 (0 outside, 0 null)");
    }

    void countsPassTheRangeOfNarrowCounters() {
        QueriedTable table(columnX(steps<float>(200'001)), {});
        const auto grid = table.ask<Grid>(GridRequest{{axisOf("x", EvenBins{0, 200'000, 2})}});
        QCOMPARE(grid.layers[0].values, std::vector({100'000.0, 100'001.0}));
    }

    void aCellWithoutValuesIsNull() {
        const auto table = columnX<std::uint8_t>({0, 2, 1}, {0, 0, 1});
        for (const char* statistic : {"min(x)", "max(x)", "sum(x)", "mean(x)"}) {
            COMPARE_TEXT(gridText(table, {axisOf("x", EvenBins{0, 3, 3})}, statistic), "0 null 2 (0 outside, 1 null)");
        }
        COMPARE_TEXT(gridText(columnX<double>({}), {axisOf("x", EvenBins{0, 1, 2})}, "std(x)"),
                     "null null (0 outside, 0 null)");
    }

    void aLogAxisCountsWhatItCannotShowAsOutside() {
        COMPARE_TEXT(
            gridText(columnX<double>({-1, 0, 1, 10, 100, nullNumber}), {axisOf("log10(max(x, 0))", EvenBins{0, 3, 3})}),
            "1 1 1 (2 outside, 1 null)");
    }

    void idsStayExact() {
        const auto ids = columnX<std::int64_t>({4295806720123456789, 4295806720123456790, 4295806720123456790, -1, 0},
                                               {0, 0, 0, 0, 1});
        const Axis byId = axisOf("x", IntegerBins{4295806720123456788, 1, 3});
        COMPARE_TEXT(gridText(ids, {byId}), "0 1 2 (1 outside, 1 null)");
        COMPARE_TEXT(gridText(ids, {byId}, "sum(x)"),
                     "null 4295806720123456789 8591613440246913580 (1 outside, 1 null)");
        COMPARE_TEXT(gridText(ids, {axisOf("1", EvenBins{0, 2, 1})}, "max(x)"),
                     "4295806720123456790 (0 outside, 0 null)");
        COMPARE_TEXT(
            gridText(columnX<std::uint64_t>({UINT64_MAX, 1}), {axisOf("x", IntegerBins{0, INT64_MAX, 3})}, "min(x)"),
            "1 null 18446744073709551615 (0 outside, 0 null)");
    }

    void smallIntegersFallInWholeBins() {
        COMPARE_TEXT(gridText(columnX(steps<std::int8_t>(10, 1, -5)), {axisOf("x", IntegerBins{-4, 3, 2})}),
                     "3 3 (4 outside, 0 null)");
    }

    void categoriesGoByValue() {
        const auto kinds = columnX<std::string_view>({"b", "a", "b", "other", "a"}, {0, 0, 0, 0, 1});
        COMPARE_TEXT(gridText(kinds, {axisOf("x", CategoryBins{{"a", "b", "c"}})}), "1 2 0 (1 outside, 1 null)");
    }

    void aBarHoldsTheRowsThatItsRangeSelects() {
        checkProperty([] {
            const double low = drawOneOf({0.0, 0.3, -12.3, 1e9, 0x1p24});
            const Interval range{low, low + drawOneOf({0.0, 0.4, std::pow(10.0, drawBetween(-14, 3))})};
            const Bins bins =
                histogramBins({.range = range, .bars = drawBetween(1, 12), .widthSteps = drawOneOf({-1, 0, 9})});
            const std::int64_t bars = binCount(bins);
            RC_ASSERT(binAt(bins, range.low) >= 0 && binAt(bins, range.high) < bars);

            const std::vector<double> values = drawMany(
                40, [&] { return drawChance(0.5) ? edgeOf(bins, drawInteger(0, bars)) : range.at(drawBetween(0, 1)); });
            QueriedTable table(
                drawChance(0.5) ? columnX(values) : columnX(std::vector<float>(values.begin(), values.end())), {});
            const auto grid = table.ask<Grid>(GridRequest{{axisOf("x", bins)}});
            for (std::int64_t bar = 0; bar < bars; ++bar) {
                const std::string where =
                    fmt::format("{:.17e} <= x < {:.17e}", edgeOf(bins, bar), edgeOf(bins, bar + 1));
                RC_ASSERT(grid.layers[0].values[bar] ==
                          static_cast<double>(table.ask<Summary>(SummaryRequest(), where).rows));
            }
        });
    }

    void barsOfQuantisedValuesMakeNoComb() {
        checkProperty([] {
            const bool isInteger = drawChance(0.3);
            const int hundredths = isInteger ? drawOneOf({100, 300, 700}) : drawOneOf({1, 3, 5, 15, 25, 700});
            std::vector<double> values(3000);
            std::ranges::generate(values,
                                  [hundredths, count = -1500]() mutable { return hundredths * count++ / 100.0; });
            const double step = hundredths / 100.0;
            const Bins bins = histogramBins({.range = {-100 * step, 100 * step},
                                             .bars = drawBetween(25, 900),
                                             .quantum = {step},
                                             .isInteger = isInteger});
            const auto grid =
                QueriedTable(columnX(values), {}).ask<Grid>(GridRequest{{axisOf(isInteger ? "int(x)" : "x", bins)}});
            RC_ASSERT(std::ranges::min(grid.layers[0].values) == std::ranges::max(grid.layers[0].values));
        });
    }

    void integerBarsCoverAnyRange() {
        for (const Interval range :
             {Interval{5, 5}, {-0x1p63, 0x1p63}, {4295806720123450000.0, 4295806720123460000.0}}) {
            const auto ends = columnX<std::int64_t>(
                {static_cast<std::int64_t>(range.low), static_cast<std::int64_t>(range.centre())});
            const Axis axis = axisOf("x", histogramBins({.range = range, .isInteger = true}));
            QCOMPARE(QueriedTable(ends).ask<Grid>(GridRequest{{axis}}).inside, 2);
        }
    }

    void aGridBecomesATableOfItsCells() {
        QueriedTable table(columnX<std::int64_t>({0, 4295806720123456789}));
        const GridRequest request{{axisOf("x > 0", EvenBins{0, 2, 2}), axisOf("x > 0", EvenBins{0, 1, 2})},
                                  {Statistic::parse("max(x)")}};
        const GridRows rows(request, std::make_shared<Grid>(table.ask<Grid>(request)), table.scope());
        std::string text;
        rows.read(std::array<std::size_t, 3>{0, 3, 4},
                  [&](std::size_t count, std::span<const Chunk> columns) {
                      for (std::size_t row = 0; row < count; ++row) {
                          text += fmt::format("({} {} {})", toText(valueAt(columns[0], row)),
                                              toText(valueAt(columns[1], row)), toText(valueAt(columns[2], row)));
                      }
                  },
                  {});
        COMPARE_TEXT(text, "(0 0.5 0)(0 1 null)(1 0.5 null)(1 1 4295806720123456789)");
        QVERIFY(rows.info().columns[0].name != rows.info().columns[2].name);
    }

    void latticesCoverTheirRangeAndNest() {
        checkProperty([] {
            const double size = std::pow(10.0, drawBetween(-20, 20));
            const double low = size * drawOneOf({0.0, drawBetween(-5, 5), drawBetween(-1e17, 1e17)});
            const Interval range{low, low + size};
            const auto table = columnX(drawMany(50, [&] { return range.at(drawOneOf({0.0, drawBetween(0, 0.999)})); }));
            const int levels = static_cast<int>(drawInteger(1, 3));
            const LatticeBins fine = LatticeBins::covering(range, size / drawBetween(1, 500)).alignedTo(levels);

            QueriedTable queried(table, {});
            const auto fineGrid = queried.ask<Grid>(GridRequest{{axisOf("x", fine)}});
            const auto coarseGrid = queried.ask<Grid>(GridRequest{{axisOf("x", fine.coarsened(levels))}});
            std::vector<double> summed(fine.count >> levels);
            for (std::int64_t bin = 0; bin < fine.count; ++bin) {
                summed[bin >> levels] += fineGrid.layers[0].values[bin];
            }
            RC_ASSERT(fineGrid.inside == 50);
            RC_ASSERT(summed == coarseGrid.layers[0].values);
        });
    }

    void quantisedValuesMakeNoStripes_data() {
        QTest::addColumn<float>("standIn");
        QTest::newRow("plain") << NAN;
        QTest::newRow("with a stand-in for missing values") << -9999.0F;
    }

    void quantisedValuesMakeNoStripes() {
        QFETCH(const float, standIn);
        std::vector<float> magnitudes = steps<float>(1500, 100, 6);
        magnitudes.resize(1600, standIn);
        QueriedTable table(columnX(magnitudes), {});
        const Quantum quantum = table.ask<Profile>(ProfileRequest{Expression::named("x")}).quantum;
        for (const double pixel : {1e-4, 0.007, 0.013, 0.05, 0.3}) {
            const auto grid =
                table.ask<Grid>(GridRequest{{axisOf("x", LatticeBins::covering({8, 19}, pixel, quantum))}});
            QCOMPARE(std::ranges::min(grid.layers[0].values), std::ranges::max(grid.layers[0].values));
        }
    }

    void binAtFindsTheBinOfACoordinate() {
        const RoundBins bins{2, -1, 5, 3};
        QCOMPARE(std::vector({binAt(bins, 0.99), binAt(bins, 1), binAt(bins, 1.59), binAt(bins, 1.6)}),
                 std::vector<std::int64_t>({-1, 0, 2, 3}));
    }

    void absurdGridsAreRefused() {
        const auto table = TableBuilder().add<double>("x", {1}).add<std::string_view>("s", {"a"}).build();
        const auto refusal = [&](const std::vector<Axis>& axes, std::string_view statistic = "count") {
            return errorOf([&] { gridText(table, axes, statistic); });
        };
        const Axis fine = axisOf("x", EvenBins{0, 1, 8192});
        VERIFY_CONTAINS(refusal({}), "1 to 16 axes");
        VERIFY_CONTAINS(refusal(std::vector(limits::gridAxes + 1, fine)), "1 to 16 axes");
        VERIFY_CONTAINS(refusal(std::vector(limits::gridAxes, fine)), "at most 67,108,864 cells");
        VERIFY_CONTAINS(refusal({fine, fine}, "cov(x, x)"), "use fewer bins or threads");
        VERIFY_CONTAINS(refusal({axisOf("x", EvenBins{0, 1, -5})}), "at least one bin");
        VERIFY_CONTAINS(refusal({axisOf("x", EvenBins{1, 1, 5})}), "lower limit must be below");
        VERIFY_CONTAINS(refusal({axisOf("x", EvenBins{0, HUGE_VAL, 5})}), "finite limits, not 0 and inf");
        VERIFY_CONTAINS(refusal({axisOf("x", EvenBins{1, 1 + 1e-15, 100})}), "too narrow");
        VERIFY_CONTAINS(refusal({axisOf("x", EvenBins{0, 1e-320, 2})}), "too narrow");
        VERIFY_CONTAINS(refusal({axisOf("x", IntegerBins())}), "need an integer axis");
        VERIFY_CONTAINS(refusal({axisOf("x", CategoryBins{{"a"}})}), "text is needed");
        VERIFY_CONTAINS(refusal({axisOf("s", EvenBins())}), "a number is needed");
        VERIFY_CONTAINS(refusal({fine}, "mode(x)"), "must be one of count, sum");
        VERIFY_CONTAINS(refusal({fine}, "cov(x)"), "cov(x, y)");
    }
};

QTEST_GUILESS_MAIN(TestGrids)
#include "tst_grids.moc"
