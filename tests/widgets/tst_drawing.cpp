#include "core/document/first_views.h"
#include "core/document/navigation.h"
#include "tests/support/check.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"
#include "widgets/drawing/density_surface.h"
#include "widgets/views/histogram/histogram_view.h"
#include "widgets/views/maps/density_view.h"

#include "widgets/look/wording.h"
#include <numeric>
#include <random>

using namespace milliard;
using namespace milliard::test;

namespace {

/// One view of a table's columns x and, if there is one, y.
class Plot {
public:
    explicit Plot(
        const std::shared_ptr<const Table>& table,
        const std::function<void(ViewSettings&)>& adjust = [](ViewSettings&) {})
        : m_data(table, {}) {
        const Expression x = Expression::named("x");
        ViewSettings settings = table->columns.size() == 1 ? histogramView(m_data.scope(), x)
                                                           : densityView(m_data.scope(), x, Expression::named("y"));
        adjust(settings);
        session.document().run(commands::openTable({m_data.table()}, "test", {settings}));
        view.reset(View::make(session, session.view()->id));
        view->resize(500, 400);
        view->show();
        settle();
    }

    void settle() const {
        QVERIFY(QTest::qWaitFor([this] { return session.isSettled() && view->isReady(); }, 60'000));
    }

    std::string accounting() const {
        const ViewStatus& status = view->status();
        return fmt::format("{} shown, {} outside, {} null", status.shown, status.outside, status.null);
    }

    QRgb colourAt(Point place) const { return view->picture().pixel(view->projection().pixelOf(place).toPoint()); }
    QRgb paper() const { return Inks(view->palette()).paper.rgb(); }

private:
    QueriedTable m_data;

public:
    Session session{m_data.engine()};
    std::unique_ptr<View> view;
};

std::shared_ptr<const Table> pairs(const std::vector<double>& x, const std::vector<double>& y) {
    return TableBuilder().add("x", x).add("y", y).build();
}

std::shared_ptr<const Cells> randomCells(const Box& extent, double origin, std::mt19937& random) {
    Cells cells{extent, 37, 23, origin, std::vector<float>(std::size_t{37} * 23)};
    for (float& value : cells.values) {
        value = random() % 4 == 0 ? Cells::empty : std::pow(10.0F, static_cast<float>(random() % 350) / 100);
    }
    return std::make_shared<Cells>(std::move(cells));
}

int pixelsThatDiffer(const QImage& a, const QImage& b) {
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            count += std::max({std::abs(qRed(p) - qRed(q)), std::abs(qGreen(p) - qGreen(q)),
                               std::abs(qBlue(p) - qBlue(q))}) > 2
                         ? 1
                         : 0;
        }
    }
    return count;
}

} // namespace

class TestDrawing : public QObject {
    Q_OBJECT

private slots:
    void shaderAndImageAgree() {
        if (!canUseOpenGl()) {
            QSKIP("this display has no OpenGL 3.3");
        }
        std::mt19937 random(1);
        DensitySurface surface;
        surface.resize(300, 200);
        surface.show();
        QVERIFY(QTest::qWaitForWindowExposed(&surface));
        // Far from zero, where single precision alone would place nothing.
        const Box extent{{1e9, 1e9 + 1}, {-3, 4}};
        for (const Stretch stretch :
             {Stretch::Log, Stretch::Linear, Stretch::SquareRoot, Stretch::Asinh, Stretch::Equalised}) {
            const double origin = stretch == Stretch::Linear ? 1e12 : 0;
            const std::vector<double> spread{1, 3, 10, 20, 500};
            const ColourScale scale =
                ColourScale::make({origin + 2, origin + 2000}, stretch, colourMaps()[0].ramp(), spread);
            const DensityScene scene{{QRectF(30, 10, 251, 170), {1e9 + 1.13, 1e9 - 0.21}, {-2.07, 4.9}},
                                     QColor(1, 2, 3),
                                     Qt::white,
                                     {{randomCells({extent.x, {0, 9}}, origin, random), scale},
                                      {randomCells(extent, origin, random), scale, true},
                                      {randomCells(extent, origin, random), scale}}};
            surface.setScene(scene);
            const QImage expected = scene.render(surface.devicePixelRatioF());
            QCOMPARE(pixelsThatDiffer(surface.grabFramebuffer().copy(scene.deviceArea(surface.devicePixelRatioF())),
                                      expected),
                     0);
        }
    }

    void binsBeyondTheLargestTextureAreDrawnToo() {
        if (!canUseOpenGl()) {
            QSKIP("this display has no OpenGL 3.3");
        }
        std::mt19937 random(1);
        const Box extent{{0, 1}, {0, 1}};
        const ColourScale scale = ColourScale::make({1, 2000}, Stretch::Log, colourMaps()[0].ramp(), {});
        Cells wide{extent, 100'000, 1, 0, std::vector<float>(100'000)};
        std::iota(wide.values.begin(), wide.values.end(), 1.0F);
        const std::shared_ptr<const Cells> usual = randomCells(extent, 0, random);

        std::array<QWidget, 2> windows;
        DensitySurface surface;
        // Another window brings another context, as when a view is detached.
        for (QWidget& window : windows) {
            surface.setParent(&window);
            surface.resize(300, 200);
            window.show();
            QVERIFY(QTest::qWaitForWindowExposed(&window));
            for (const auto& cells : {usual, std::make_shared<const Cells>(wide), usual}) {
                const DensityScene scene{
                    {QRectF(30, 10, 251, 170), {-0.13, 1.21}, {-0.07, 1.9}}, Qt::black, Qt::white, {{cells, scale}}};
                surface.setScene(scene);
                const double ratio = surface.devicePixelRatioF();
                QCOMPARE(pixelsThatDiffer(surface.grabFramebuffer().copy(scene.deviceArea(ratio)), scene.render(ratio)),
                         0);
            }
        }
    }

    void aLogStretchIsALogarithm() {
        const ColourScale scale = ColourScale::make({1, 10'000}, Stretch::Log, colourMaps()[0].ramp(), {});
        QCOMPARE(scale.positionOf(100), 0.5);
        QCOMPARE(scale.valueAt(0.75), 1000.0);
    }

    void ticksStayShortAndDistinct() {
        checkProperty(
            [] {
                const double centre = drawOneOf({-1.0, 0.0, 1.0}) * std::pow(10.0, drawBetween(-20, 20));
                const Interval range = viewable({centre, centre + std::pow(10.0, drawBetween(-25, 20))});
                QStringList labels = linearTicks(range, drawBetween(5, 15)).labels;
                RC_ASSERT(labels.size() >= 2 && labels.removeDuplicates() == 0);
                RC_ASSERT(std::ranges::max(labels, {}, &QString::size).size() <= 7);
            },
            1000);
        const Ticks deep = linearTicks({266.41680, 266.416851}, 3);
        QCOMPARE(deep.labels.join(' ') + ' ' + deep.remainder, "0 2 4 ×10⁻⁵ + 266.4168");
        QCOMPARE(logTicks({-1.5, 2.5}, 6).labels.join(' '), "0.1 1 10 100");
    }

    void unitsAreTypeset() {
        for (const auto& [unit, expected] : std::map<std::string, QString>{
                 {"km2/s2", "km²/s²"}, {"mas.yr**-1", "mas yr⁻¹"}, {"1e-17 erg.s-1.cm^-2", "1e-17 erg s⁻¹ cm⁻²"}}) {
            QCOMPARE(unitText(unit), expected);
        }
        for (const char* plain : {"J2000", "DR3", "1e-3", "0.1arcsec", "m**0.5", "log10(K)"}) {
            QCOMPARE(unitText(plain), plain);
        }
    }

    void anOutlierIsCountedOutside() {
        std::vector<double> x{1e6};
        while (x.size() < 1000) {
            x.push_back(static_cast<double>(x.size()) / 1000);
        }
        Plot plot(TableBuilder().add("x", x).build());
        COMPARE_TEXT(plot.accounting(), "999 shown, 1 outside, 0 null");
        plot.view->fit({});
        plot.settle();
        COMPARE_TEXT(plot.accounting(), "1000 shown, 0 outside, 0 null");
    }

    void aLogAxisSaysWhatItCannotShow() {
        const Plot plot(pairs({-1, 0, 1, 10, 100, nullNumber, -5}, {1, 2, 3, 4, 5, 6, nullNumber}),
                        [](ViewSettings& view) { view.x.isLog = true; });
        COMPARE_TEXT(plot.accounting(), "3 shown, 2 outside, 2 null");
        QCOMPARE(plot.view->status().unplottable, 2);
    }

    void tinyTablesShowTheirPoints() {
        const Plot one(pairs({3}, {-7}));
        COMPARE_TEXT(one.accounting(), "1 shown, 0 outside, 0 null");
        QVERIFY(one.colourAt({3, -7}) != one.paper());
        const Plot constant(pairs({0, 0, 0}, {1, 2, 3}));
        QVERIFY(constant.colourAt({0, 2}) != constant.paper());
        QCOMPARE(constant.colourAt({0, 2.5}), constant.paper());
        const Plot none(pairs({}, {}));
        COMPARE_TEXT(none.accounting(), "0 shown, 0 outside, 0 null");
        QVERIFY(none.view->status().state == ViewStatus::State::Exact);
    }

    void quantisedValuesMakeNoStripes() {
        // Every step of 0.01 holds the same rows, so any change of colour along x is a stripe.
        std::vector<float> x;
        std::vector<std::int32_t> y;
        for (int row = 0; row < 1000 * 1000; ++row) {
            x.push_back(static_cast<float>(10 + (row % 1000) * 0.01));
            y.push_back(row / 1000 % 4);
        }
        Plot plot(TableBuilder().add("x", x).add("y", y).build());
        for (const double size : {9.0, 5.3, 2.9, 1.3, 0.41, 0.13}) {
            plot.view->look({{Direction::X, Interval{10.5, 10.5 + size}}});
            plot.settle();
            const QImage picture = plot.view->picture();
            const QRect area = plot.view->canvas().plotArea().adjusted(2, 0, -2, 0);
            const int line = qRound(plot.view->projection().pixelOf({0, 1}).y());
            for (int pixel = area.left(); pixel < area.right(); ++pixel) {
                QCOMPARE(picture.pixel(pixel, line), picture.pixel(area.right(), line));
            }
            QVERIFY(picture.pixel(area.right(), line) != plot.paper());
        }
    }

    void aFewSelectedRowsStandOut() {
        std::mt19937 random(2);
        std::vector<double> x(1'000'000);
        std::vector<double> y(x.size());
        for (auto* values : {&x, &y}) {
            std::ranges::generate(*values, [&] { return std::uniform_real_distribution()(random); });
        }
        Plot plot(pairs(x, y));
        const QRect area = plot.view->canvas().plotArea();
        plot.session.run(
            plot.session.select(Selection(Expression::parse(fmt::format("x = {}", x[0]))), Combine::Replace, {}));
        plot.settle();
        QVERIFY(QColor(plot.colourAt({x[0], y[0]})).hsvSaturationF() > 0.5);
        QVERIFY(QColor(plot.colourAt({0.5, 0.5})).hsvSaturationF() < 0.2);
        QCOMPARE(plot.view->canvas().plotArea(), area);
    }

    void cumulativeSharesTakeInRowsOutOfView() {
        Plot plot(TableBuilder().add<std::int32_t>("x", {0, 1, 5, 5, 6, 20}).build(), [](ViewSettings& view) {
            view.histogram = {.isCumulative = true, .isNormalised = true, .weight = Expression::parse("x")};
        });
        plot.view->look({{Direction::X, Interval{3.6, 6.4}}});
        plot.settle();
        const auto& histogram = dynamic_cast<const HistogramView&>(*plot.view);
        QCOMPARE(histogram.heightsOf(histogram.series()[0]), (std::vector{1.0 / 37, 11.0 / 37, 17.0 / 37}));
    }

    void aBrushSelectsExactlyItsBars() {
        std::vector<float> x;
        x.reserve(10'000);
        for (int row = 0; row < 10'000; ++row) {
            x.push_back(static_cast<float>(row % 500 * 0.01));
        }
        Plot plot(TableBuilder().add("x", x).build());
        const auto& histogram = dynamic_cast<const HistogramView&>(*plot.view);
        const Interval range = histogram.brushed(1.33, 2.91);
        plot.session.run(plot.session.select(Selection(Region::range(Expression::named("x"), range.low, range.high)),
                                             Combine::Replace, {}));
        plot.settle();
        const std::vector<double> all = histogram.heightsOf(histogram.series().at(0));
        const std::vector<double> chosen = histogram.heightsOf(histogram.series().at(1));
        for (int bar = 0; bar < std::ssize(all); ++bar) {
            const bool isBrushed = bar >= binAt(*histogram.bins(), 1.33) && bar <= binAt(*histogram.bins(), 2.91);
            QCOMPARE(chosen[bar], isBrushed ? all[bar] : 0);
        }
    }

    void onlyTheNewestWaitingQueryIsAsked() {
        QueriedTable data(TableBuilder().add<double>("x", {1, 2, 3, 4}).build());
        Session session(data.engine());
        Asker asker(session, "test");
        std::vector<std::int64_t> counts;
        for (const char* where : {"x > 0", "x > 1", "x > 2", "x > 3"}) {
            asker.ask({data.query(SummaryRequest(), where)},
                      [&](const Answers& answers) { counts.push_back(answers.each[0].as<Summary>()->rows); });
        }
        QTRY_VERIFY(session.isSettled());
        // On a slow machine the first may be given up too.
        std::erase(counts, 4);
        QCOMPARE(counts, std::vector<std::int64_t>{1});
    }
};

QTEST_MAIN(TestDrawing)
#include "tst_drawing.moc"
