#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/workbench.h"

using namespace milliard;
using namespace milliard::test;

namespace {

const auto parse = Expression::parse;

std::vector<double> numbersIn(const Rows& rows, std::size_t column) {
    std::vector<double> numbers(rows.size());
    std::ranges::transform(rows, numbers.begin(), [&](const Row& row) { return toDouble(row[column]); });
    return numbers;
}

/// The quantiles, and then the MAD.
std::string quantilesText(const TableBuilder& table, std::vector<double> shares) {
    const auto found =
        Workbench().ask<Quantiles>(adopted(table), QuantilesRequest{parse("x"), std::move(shares), true});
    std::string text;
    for (const Value& value : found->values) {
        text += toText(value) + " ";
    }
    return text + toText(valueOf(found->mad));
}

} // namespace

/// What takes several passes: quantiles, also in bins, and fits; and sketches, which take none.
class TestStatistics : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void quantilesOfKnownCases() {
        const auto of = [](const std::vector<double>& values) { return TableBuilder().add("x", values); };
        COMPARE_TEXT(quantilesText(of({2, 1, 3, 5, 6}), {0.9, 0, 1, 0.5}), "5.6 1 6 3 2");
        COMPARE_TEXT(quantilesText(of({7, nullNumber, 7, 7}), {0.3}), "7 0");
        COMPARE_TEXT(quantilesText(of({nullNumber}), {0.5}), "null null");
        COMPARE_TEXT(quantilesText(of({}), {0.5}), "null null");
        COMPARE_TEXT(quantilesText(of({-HUGE_VAL, 1, 2, 4, HUGE_VAL}), {0, 0.1, 0.5, 0.9}), "-inf -inf 2 inf 2");
        COMPARE_TEXT(quantilesText(of({-HUGE_VAL, HUGE_VAL}), {0.5}), "null null");
        COMPARE_TEXT(quantilesText(of({1, HUGE_VAL, HUGE_VAL}), {0.5}), "inf null");
        COMPARE_TEXT(quantilesText(of({-1.5e308, 1.5e308}), {0.5}), "0 1.5e+308");
        VERIFY_CONTAINS(
            quantilesText(TableBuilder().add<std::int64_t>("x", {4295806720123456789, 0, INT64_MAX}), {0.5, 1}),
            "4295806720123456789 9223372036854775807 ");
        VERIFY_CONTAINS(errorOf([&] { quantilesText(of({1}), {90}); }), "from 0 to 1");
    }

    void quantilesEqualThoseOfASort() {
        checkProperty(
            [] {
                const auto bench = Workbench::draw();
                const DataType type = drawType();
                const TableRef table =
                    adopted(drawTable({type == DataType::String ? DataType::Float64 : type}, drawRowCount()));
                const std::string where = drawCondition();
                const std::vector<double> shares =
                    drawMany(drawOneOf({0, 1, 3, 20}), [] { return drawOneOf({0.0, 0.5, 1.0, drawBetween(0, 1)}); });
                const auto found = bench->ask<Quantiles>(table, QuantilesRequest{parse("k0"), shares, true}, where);
                const std::vector<double> values = numbersIn(bench->rows(table, where), 1);
                RC_ASSERT(found->values.size() == shares.size());
                for (std::size_t index = 0; index < shares.size(); ++index) {
                    RC_ASSERT(isClose(toDouble(found->values[index]), quantileOf(values, shares[index]), 1e-12, 1e-3));
                }
                RC_ASSERT(isClose(found->mad, madOf(values), 1e-12, 1e-3));
            },
            200);
    }

    void eachBinHasItsOwnMedian() {
        checkProperty([] {
            const auto bench = Workbench::draw();
            const std::size_t rows = drawRowCount();
            const auto drawPlace = [] { return drawChance(0.1) ? nullNumber : std::round(drawBetween(-2, 10)) / 2; };
            const TableRef table = adopted(drawTable({DataType::Float64}, rows)
                                               .add("a", drawMany(rows, drawPlace))
                                               .add("b", drawMany(rows, drawPlace)));
            const std::string where = drawCondition();
            GridRequest request{{{parse("a"), EvenBins{0, 4, 4}}}};
            request.axes.resize(drawInteger(1, 2), {parse("b"), EvenBins{0, 4, 4}});
            const auto counts = bench->ask<Grid>(table, request, where);
            for (const char* statistic : {"median(k0)", "quantile(k0, 0.25)", "mad(k0)"}) {
                request.statistics.push_back(Statistic::parse(statistic));
            }
            const auto grid = bench->ask<Grid>(table, request, where);
            RC_ASSERT(grid->layers[0].values == counts->layers[0].values);
            RC_ASSERT(std::tie(grid->inside, grid->outside, grid->null) ==
                      std::tie(counts->inside, counts->outside, counts->null));

            const auto binOf = [](double x) { return x >= 0 && x <= 4 ? std::min(static_cast<int>(x), 3) : -100; };
            std::map<int, std::vector<double>> cells;
            for (const Row& row : bench->rows(table, where)) {
                const int first = binOf(toDouble(row[2]));
                cells[request.axes.size() == 1 ? first : 4 * first + binOf(toDouble(row[3]))].push_back(
                    toDouble(row[1]));
            }
            for (int cell = 0; cell < std::ssize(grid->layers[0].values); ++cell) {
                RC_ASSERT(isClose(grid->layers[1].values[cell], quantileOf(cells[cell], 0.5), 1e-12, 1e-3));
                RC_ASSERT(isClose(grid->layers[2].values[cell], quantileOf(cells[cell], 0.25), 1e-12, 1e-3));
                RC_ASSERT(isClose(grid->layers[3].values[cell], madOf(cells[cell]), 1e-12, 1e-3));
            }
        });
    }

    void fitsAgreeWithNumpy() {
        COMPARE_TEXT(m_folder.python(R"(
random = np.random.default_rng(1)
x = random.uniform(-3, 5, 5000)
e = random.uniform(0.1, 2, x.size)
y = 2 - x + 0.3 * x**2 + e * random.normal(size=x.size)
x[0], y[1], e[2], e[3], e[4] = np.nan, np.inf, 0, -1, np.nan
np.savetxt('points.csv', np.c_[x, y, e], delimiter=',', header='x,y,e', comments='')
rows = []
for degree in range(5):
    for first, w, cov in (2, np.ones(x.size - 2), True), (5, 1 / e[5:], 'unscaled'):
        p, v = np.polyfit(x[first:], y[first:], degree, w=w, cov=cov)
        c = np.cov(x[first:], y[first:], aweights=w**2)
        at = np.vander([4.5], degree + 1)[0]
        rows.append([x.size - first, c[0, 1] / np.sqrt(c[0, 0] * c[1, 1]), at @ p, np.sqrt(at @ v @ at),
                     np.sum((w * (np.polyval(p, x[first:]) - y[first:]))**2), p[0], p[-1], v[0, 0]**0.5, v[-1, -1]**0.5])
np.savetxt('fits.csv', rows, delimiter=',', header='a,b,c,d,e,f,g,h,i', comments=''))"),
                     "");
        Workbench bench({.shape = {500, 2}});
        const TableRef points = bench.open(m_folder / "points.csv");
        Rows found;
        for (int degree = 0; degree < 5; ++degree) {
            for (const char* error : {"", "e"}) {
                const auto fit = bench.ask<Fit>(points, FitRequest{parse("x"), parse("y"), conditionOf(error), degree});
                QCOMPARE(fit->degreesOfFreedom(), fit->rows - degree - 1);
                found.push_back({static_cast<double>(fit->rows), fit->correlation, fit->valueAt(4.5), fit->errorAt(4.5),
                                 fit->chiSquared, fit->coefficients.back(), fit->coefficients[0], fit->errors.back(),
                                 fit->errors[0]});
            }
        }
        COMPARE_TEXT(firstDifference(found, bench.rows(bench.open(m_folder / "fits.csv")), 1e-10), "");
    }

    void fitsSurviveOffsetsAndTooFewPoints() {
        Workbench bench;
        const TableRef table = adopted(TableBuilder().add<double>("t", {2460000, 2460001, 2460002, 2460003, 2460003}));
        const auto fit = [&](int degree, const char* where) {
            return bench.ask<Fit>(table, FitRequest{parse("t"), parse("(t - 2460001) ^ 2"), {}, degree}, where);
        };
        QVERIFY(isClose(fit(2, "")->valueAt(2460011), 100, 1e-12));
        QVERIFY(std::isnan(fit(1, "t < 2460002")->errors.at(0)));
        QVERIFY(fit(4, "")->coefficients.empty());
        QVERIFY(fit(1, "t = 2460003")->coefficients.empty());
        QVERIFY(fit(0, "t < 0")->coefficients.empty());
        VERIFY_CONTAINS(errorOf([&] { fit(-1, ""); }), "degree must be from 0");
    }

    void sketchesShowShapesAndNulls() {
        Workbench bench;
        const auto sketchesOf = [&](std::size_t rows) {
            std::vector<std::int64_t> ids(rows);
            std::iota(ids.begin(), ids.end(), 0);
            return bench.ask<Sketches>(adopted(TableBuilder().add("id", ids)),
                                       SketchRequest{{parse("id"), parse("if(id % 4 = 0, null, 'a')"), parse("1 / 0"),
                                                      parse("7"), parse("if(id % 4 = 0, -1e308, 1e308)")}});
        };
        for (const std::size_t rows : {160, 100'000}) {
            const auto sketches = sketchesOf(rows);
            QCOMPARE(sketches->areExact, rows == 160);
            QCOMPARE(sketches->each[0].bars.size(), 16U);
            QCOMPARE_GT(std::ranges::min(sketches->each[0].bars), 0.9F);
            QCOMPARE(sketches->each[1].nullShare, 0.25);
            QVERIFY(sketches->each[1].bars.empty() && sketches->each[2].bars.empty());
            QCOMPARE(std::ranges::count(sketches->each[3].bars, 0), 15);
            QVERIFY(isClose(sketches->each[4].bars.front(), 1.0 / 3, 0.02));
            QCOMPARE(sketches->each[4].bars.back(), 1.0F);
        }
        QCOMPARE(sketchesOf(0)->each[0].nullShare, 0.0);
    }
};

QTEST_GUILESS_MAIN(TestStatistics)
#include "tst_statistics.moc"
