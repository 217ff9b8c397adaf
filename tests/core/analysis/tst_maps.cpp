#include "core/analysis/maps/contours.h"
#include "core/analysis/maps/contrast.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

#include <random>
#include <sstream>

using namespace milliard;
using namespace milliard::test;

/// What layers draw: tensors, contours and contrasts.
class TestMaps : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tensorsAreNumpys() {
        const Folder folder;
        std::istringstream expected(folder.python(R"(
from astropy.table import Table
random = np.random.default_rng(1)
x, y = random.uniform(0, 4, (2, 3000))
vx = 1e7 + random.normal(x, 1 + y)
vy = 0.5 * (x - 2) * (vx - 1e7) + random.normal(size=x.size)
vx[::17] = vy[::23] = np.nan
Table({'x': x, 'y': y, 'vx': vx, 'vy': vy}).write('v.fits')
for cell in range(16):
    rows = (x // 1 == cell // 4) & (y // 1 == cell % 4) & np.isfinite(vx + vy)
    tensor = np.cov(vx[rows], vy[rows], bias=True)
    print(rows.sum(), vx[rows].mean(), vy[rows].mean(), tensor[0, 0], tensor[1, 1], tensor[0, 1]))"));
        for (const ScanShape shape : {twoRowChunks, ScanShape()}) {
            QueriedTable table(folder.open("v.fits"), shape);
            const std::vector velocity{table.resolved("vx"), table.resolved("vy")};
            const Grid grid = table.ask<Grid>(
                GridRequest{{{table.resolved("x"), EvenBins{0, 4, 4}}, {table.resolved("y"), EvenBins{0, 4, 4}}},
                            {{Statistic::Kind::Tensor, velocity}, {Statistic::Kind::Vector, velocity}}});
            expected.seekg(0);
            for (std::size_t cell = 0; cell < 16; ++cell) {
                const JointMoments& moments = grid.layers[0].moments[cell];
                const JointMoments& means = grid.layers[1].moments[cell];
                QCOMPARE(grid.layers[1].values[cell], grid.layers[0].values[cell]);
                QCOMPARE_LT(std::hypot(means.x.mean - moments.x.mean, means.y.mean - moments.y.mean), 1e-7);
                for (const double ours : {grid.layers[0].values[cell], moments.x.mean, moments.y.mean,
                                          moments.x.variance(), moments.y.variance(), moments.covariance()}) {
                    double theirs = NAN;
                    QVERIFY(expected >> theirs);
                    QCOMPARE_LT(std::abs(ours - theirs), 1e-7);
                }
            }
        }
    }

    void aGaussiansContourIsItsCircle() {
        Heights heights{81, 61};
        for (int x = 0; x < heights.columns; ++x) {
            for (int y = 0; y < heights.rows; ++y) {
                heights.values.push_back(std::exp(-(std::pow(x - 45, 2) + std::pow(y - 30, 2)) / (2 * 16)));
            }
        }
        // Smoothing by 3 widens a deviation of 4 to 5, and two deviations hold 1 - exp(-2).
        const Heights smooth = heights.smoothed(3);
        const std::vector<std::vector<Point>> lines = smooth.contoursAt(smooth.levelEnclosing(1 - std::exp(-2)));
        QCOMPARE(lines.size(), 1);
        QVERIFY(lines[0].size() > 40 && lines[0].front() == lines[0].back());
        for (const Point point : lines[0]) {
            QCOMPARE_LT(std::abs(std::hypot(point.x - 45, point.y - 30) - 10), 0.15);
        }
        const std::vector<std::vector<Point>> slope = Heights{2, 3, {0, 0, 0, 4, 4, 4}}.contoursAt(1);
        QVERIFY(slope.size() == 1 && slope[0].size() == 3 && slope[0][1] == (Point{0.25, 1}));
    }

    void significanceIsInDeviationsOfNoise() {
        std::mt19937_64 random(1);
        std::poisson_distribution<int> rows(30);
        std::poisson_distribution<int> background(150);
        Moments moments;
        for (int bin = 0; bin < 20'000; ++bin) {
            moments.add(contrastOf(Contrast::Significance, rows(random), background(random), 0.2), 1);
        }
        QCOMPARE_LT(std::abs(moments.mean), 0.06);
        QCOMPARE_LT(std::abs(moments.variance() - 1), 0.04);
        QCOMPARE(contrastOf(Contrast::Significance, 8, 0, 1), std::sqrt(16 * std::log(2)));
        QCOMPARE(contrastOf(Contrast::Difference, 8, 10, 0.5), 3.0);
        QCOMPARE(contrastOf(Contrast::Ratio, 8, 10, 0.5), 1.6);
        QVERIFY(std::isinf(contrastOf(Contrast::Ratio, 8, 0, 0.5)) &&
                std::isnan(contrastOf(Contrast::Significance, 0, 0, 1)));
    }
};

QTEST_GUILESS_MAIN(TestMaps)
#include "tst_maps.moc"
