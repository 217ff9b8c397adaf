// Selecting and navigating with the mouse, in the real window.

#include "core/index/plane.h"
#include "core/table/cache_folder.h"
#include "tests/app/square_driver.h"
#include "tests/support/planes.h"
#include "tests/support/queries.h"
#include "widgets/panels/banners.h"
#include "widgets/views/histogram/histogram_view.h"
#include "widgets/views/maps/density_view.h"

#include <QDoubleSpinBox>
#include <QPushButton>
#include <QTreeWidget>
#include <fmt/format.h>

#include <numbers>

using namespace milliard;
using namespace milliard::test;

namespace {

constexpr std::size_t skyView = 0;
constexpr std::size_t motionView = 1;
constexpr std::size_t colourView = 2;

int colouredPixels(View& view) {
    const QImage picture = view.picture().copy(view.canvas().plotArea().adjusted(0, 30, 0, 0));
    int count = 0;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            count += picture.pixelColor(x, y).hsvSaturationF() > 0.5 ? 1 : 0;
        }
    }
    return count;
}

} // namespace

class TestGestures : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QStandardPaths::setTestModeEnabled(true);
        applyTheme(Theme::Light);
    }

    void aClusterIsLassoedAndExported() {
        const Folder folder;
        WindowDriver driver;
        driver.window.registry()["file.demo"]->trigger();
        driver.settle();
        View& motion = driver.view(motionView);
        QCOMPARE(motion.settings().x.expression.text(), "pmra");

        constexpr Point cluster{20, -25};
        const QPoint hand = driver.pixelOf(motion, cluster);
        const Point underHand = driver.placeAt(motion, hand);
        const double firstWidth = motion.projection().viewport().x.size();
        driver.turnWheel(hand, 4);
        QCOMPARE(motion.projection().viewport().x.size(), firstWidth * std::pow(0.8, 4));
        QCOMPARE(driver.pixelOf(motion, underHand), hand);
        driver.drag({hand, hand - QPoint(40, 20), hand - QPoint(110, 50)});
        QCOMPARE(driver.pixelOf(motion, underHand), hand - QPoint(110, 50));

        driver.press(Qt::Key_L);
        QList<QPoint> path;
        for (int step = 0; step < 24; ++step) {
            const double angle = 2 * std::numbers::pi * step / 24;
            path << driver.pixelOf(motion, {cluster.x + 2.6 * std::cos(angle), cluster.y + 2.6 * std::sin(angle)});
        }
        driver.drag(path);
        const std::vector<std::int64_t> members = selectedIds(driver, "source_id");
        QCOMPARE(driver.named<QTreeWidget>("Selections").topLevelItem(0)->text(1), countText(std::ssize(members)));
        for (const std::size_t linked : {skyView, colourView}) {
            const int lit = colouredPixels(driver.view(linked));
            QVERIFY2(lit > 50 && lit < 10'000, qPrintable(QString::number(lit)));
        }

        driver.press(QKeySequence("Ctrl+Z"));
        QVERIFY(driver.session.selection() == nullptr);
        QVERIFY(colouredPixels(driver.view(skyView)) > 10'000);
        driver.press(QKeySequence("Ctrl+Shift+Z"));
        driver.exportTo("file.export-selection", qt((folder / "members.fits").string()));

        // numpy finds the rows inside the outline by the even-odd rule, and astropy reads what was exported.
        const std::vector<Point> outline = driver.session.selection()->selection.regions().at(0).outline();
        QCOMPARE(std::ssize(outline), path.size());
        std::string vertices;
        for (int index = 0; index < path.size(); ++index) {
            QCOMPARE(driver.pixelOf(motion, outline[index]), path[index]);
            vertices += fmt::format("({}, {}), ", outline[index].x, outline[index].y);
        }
        const std::string verdict = folder.python(
            fmt::format(R"(
columns = h5py.File({})["table/columns"]
x, y, ids = (columns[name]["data"][:] for name in ("pmra", "pmdec", "source_id"))
vertices, inside = [{}], np.zeros(len(x), bool)
for (x1, y1), (x2, y2) in zip(vertices, vertices[1:] + vertices[:1]):
    if y1 != y2:
        inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
table = fits.open("members.fits")[1]
origins = np.unique(table.data["component"], return_counts=True)[1]
print(inside.sum(), np.array_equal(table.data["source_id"], ids[inside]), table.columns["pmra"].unit,
      origins.max() > 0.9 * inside.sum(), end="")
)",
                        scriptWord(Source::parse(driver.session.table()->table->source()).file.string()), vertices));
        COMPARE_TEXT(verdict, fmt::format("{} True mas/yr True", members.size()));
    }

    void theWandTakesAClusterAndTheWheelMovesItsLevel() {
        WindowDriver driver;
        driver.window.registry()["file.demo"]->trigger();
        driver.settle();
        auto& motion = dynamic_cast<DensityView&>(driver.view(motionView));
        const auto rowsWhere = [&driver](const std::string& condition) {
            const TableState& table = *driver.session.table();
            const Query query{table.table, table.where(Expression::parse(condition)), SummaryRequest()};
            return static_cast<double>(driver.engine.await(query).as<Summary>()->rows);
        };
        const auto recovers = [&](const std::string& components) {
            const std::string truth = "component in (" + components + ")";
            return rowsWhere("selection1 and " + truth) > 0.9 * std::max(rowsWhere("selection1"), rowsWhere(truth));
        };
        const Document& document = driver.session.document();
        const std::size_t steps = document.steps().size();
        const Box viewport = motion.projection().viewport();

        const QPoint hand = driver.pixelOf(motion, {20.5, -25});
        driver.press(Qt::Key_W);
        driver.click(hand);
        QVERIFY(recovers("'open 1'"));
        QCOMPARE(driver.session.selection()->selection.regions().at(0).handles().size(), 16U);
        const double first = rowsWhere("selection1");
        driver.turnWheel(hand, -5);
        QVERIFY(rowsWhere("selection1") < 0.9 * first);
        driver.turnWheel(hand, 6);
        QVERIFY(rowsWhere("selection1") > first && recovers("'open 1'"));
        QVERIFY(motion.projection().viewport() == viewport);
        QCOMPARE(document.steps().size(), steps + 1);
        VERIFY_CONTAINS(document.script().back(), "select \"selection1\" \"in_polygon(pmra, pmdec, [");

        // Away from the clump the wheel zooms, and over it too once the wand has let go.
        const Selection chosen = driver.session.selection()->selection;
        driver.turnWheel(driver.pixelOf(motion, {-5, 0}), -1);
        driver.press(Qt::Key_Escape);
        driver.turnWheel(driver.pixelOf(motion, {20, -25}), -1);
        QCOMPARE(motion.projection().viewport().x.size(), viewport.x.size() / 0.64);
        QVERIFY(driver.session.selection()->selection == chosen);

        driver.window.registry()["analyse.clumps"]->trigger();
        driver.settle();
        const auto mark = motion.clumpMarks().markAt(motion.projection().pixelOf({-29, -12}));
        QVERIFY(mark && mark->peak.significance > 50);
        QVERIFY(!motion.clumpMarks().markAt(motion.projection().pixelOf({-29, 5})));
        QTest::mouseClick(driver.window.windowHandle(), Qt::LeftButton, Qt::ShiftModifier,
                          driver.pixelOf(motion, {-29, -12}));
        driver.settle();
        driver.turnWheel(driver.pixelOf(motion, {-29, -12}), -1);
        QVERIFY(recovers("'open 1', 'open 2'"));
        driver.press(QKeySequence("Ctrl+Z"));
        QVERIFY(driver.session.selection()->selection == chosen);

        driver.click(driver.view(skyView).mapTo(&driver.window,
                                                driver.view(skyView).panes()[0]->pixelOf({140, -36})->toPoint()));
        QVERIFY(driver.session.selection()->selection.regions().at(0).isOnSky() && recovers("'open 1'"));
    }

    void linkedViewsFollowADragAndAreExactAfterIt() {
        const Folder folder;
        const DrawnPlane plane = DrawnPlane::even(20'000);
        folder.write("points.hdf5", plane.table);
        Tuning tuning = asIfLarge;
        tuning.holdOff = std::chrono::hours(1);
        WindowDriver driver(tuning);
        driver.window.files().open(qt((folder / "points.hdf5").string()));
        driver.settle();
        QTRY_VERIFY(driver.engine.indexing().latest && driver.engine.indexing().isIdle);
        const auto& linked = dynamic_cast<HistogramView&>(driver.view(driver.session.workspace().views.size() - 1));
        const auto selected = [&] {
            return linked.series().size() == 2 ? Totals::of(*linked.series()[1].grid).rows : -1;
        };
        const auto at = [&](double x, double y) { return driver.pixelOf(driver.view(0), {x, y}); };

        driver.press(Qt::Key_L);
        driver.drag({at(10, 10), at(90, 10), at(90, 90)}, {}, Qt::LeftButton, [&] {
            QTRY_COMPARE(linked.status().state, ViewStatus::State::Estimate);
            QCOMPARE_LT(std::abs(selected() - 6400), 1500);
            QTRY_VERIFY(driver.named<QTreeWidget>("Selections").topLevelItem(0)->text(1).startsWith("≈"));
        });
        QCOMPARE(linked.status().state, ViewStatus::State::Exact);
        QCOMPARE(selected(), std::ssize(selectedIds(driver, "id")));
        driver.press(QKeySequence("Ctrl+Z"));
        QVERIFY(driver.session.selection() == nullptr);

        driver.window.registry()["window.preferences"]->trigger();
        driver.settle();
        QVERIFY(driver.named<QLabel>("Cache size").text().endsWith(" MB"));
        driver.named<QDoubleSpinBox>("Memory budget").setValue(2);
        driver.named<QDoubleSpinBox>("Disk budget").setValue(7);
        driver.settle();
        driver.named<QPushButton>("Clear the cache").click();
        driver.settle();
        QCOMPARE(driver.preferences.memoryBudget(), 2'000'000'000U);
        QCOMPARE(diskBudget(), 7'000'000'000U);
        QCOMPARE(driver.named<QLabel>("Cache size").text(), "empty");
    }

    void toolsAndModifiersCombine() {
        SquareDriver driver;
        driver.press(Qt::Key_R);
        driver.drag({driver.at(0.5, 0.5), driver.at(3.5, 2.5)});
        COMPARE_TEXT(driver.selected(), "11 12 13 21 22 23");
        driver.drag({driver.at(2.5, 1.5), driver.at(4.5, 2.5)}, Qt::ControlModifier);
        COMPARE_TEXT(driver.selected(), "11 12 13 21 22");
        driver.press(Qt::Key_E);
        driver.drag({driver.at(5.8, 5.8), driver.at(8.2, 8.2)}, Qt::ShiftModifier);
        COMPARE_TEXT(driver.selected(), "11 12 13 21 22 67 76 77 78 87");
        driver.drag({driver.at(0, 9), driver.at(4, 5)}, {}, Qt::LeftButton, [&] { driver.press(Qt::Key_Escape); });
        COMPARE_TEXT(driver.selected(), "11 12 13 21 22 67 76 77 78 87");

        driver.press(Qt::Key_R);
        driver.drag({driver.at(1.5, 1.5), driver.at(7.5, 7.5)}, Qt::ShiftModifier | Qt::ControlModifier);
        COMPARE_TEXT(driver.selected(), "22 67 76 77");
        driver.press(QKeySequence("Ctrl+I"));
        QCOMPARE(selectedIds(driver, "id").size(), 96);

        driver.press(QKeySequence("Ctrl+N"));
        driver.press(Qt::Key_P);
        for (const QPoint corner : {driver.at(3.5, 3.5), driver.at(6, 3.5), driver.at(3.5, 6)}) {
            driver.click(corner);
        }
        driver.press(Qt::Key_Return);
        COMPARE_TEXT(driver.selected(), "44 45 54");
        driver.type(driver.named<QLineEdit>("The selection's definition"), "not selection1 and x > 6");
        COMPARE_TEXT(driver.selected(), "67 77");
    }

    void anOutlineMovesAndKeepsItsRows() {
        SquareDriver driver;
        driver.press(Qt::Key_R);
        driver.drag({driver.at(0.5, 0.5), driver.at(2.5, 1.5)});
        driver.drag({driver.at(1.5, 1), driver.at(3, 2), driver.at(4.5, 4)});
        COMPARE_TEXT(driver.selected(), "44 45");
        driver.drag({driver.at(5.5, 4.5), driver.at(5, 5), driver.at(4.5, 5.5)});
        COMPARE_TEXT(driver.selected(), "44 54");
        driver.press(QKeySequence("Ctrl+Z"));
        COMPARE_TEXT(driver.selected(), "44 45");

        driver.drag({driver.at(8, 8), driver.at(3.5, 8)}, {}, Qt::MiddleButton);
        driver.press(Qt::Key_Y);
        driver.type(*driver.frame(0).axisEdit(Direction::X), "z");
        COMPARE_TEXT(driver.selected(), "44 45");
    }

    void aHistogramIsBrushed() {
        SquareDriver driver;
        driver.press(Qt::Key_L);
        const auto brush = [&](double from, double to) {
            driver.drag({driver.pixelOf(driver.view(1), {from, 5}), driver.pixelOf(driver.view(1), {to, 5})});
        };
        driver.click(driver.pixelOf(driver.view(1), {9, 5}));
        driver.press(Qt::Key_BracketLeft);
        brush(1.2, 1.8);
        COMPARE_TEXT(driver.selected(), "1 2 10 11 20");
        driver.press(Qt::Key_K);
        QCOMPARE(driver.view(0).status().shown, 5);
        QVERIFY(driver.named<Banner>("Filter").text().endsWith("5 of 100 rows"));
        driver.press(QKeySequence("Shift+K"));
        driver.type(*driver.frame(1).axisEdit(Direction::X), "kind");
        brush(0.8, 1.1);
        COMPARE_TEXT(driver.selected(), "0 1 2");
    }

    void aMovingBrushIsExactBeforeItIsLetGo() {
        const Folder folder;
        folder.write("points.hdf5", DrawnPlane::even(20'000).table);
        Tuning tuning = asIfLarge;
        // So no scan can answer during the drag.
        tuning.holdOff = std::chrono::hours(1);
        WindowDriver driver(tuning);
        driver.window.files().open(qt((folder / "points.hdf5").string()));
        driver.settle();
        const auto& histogram = dynamic_cast<HistogramView&>(driver.view(driver.session.workspace().views.size() - 1));
        const Interval shown = histogram.projection().viewport().x;
        const auto at = [&](double share) {
            return driver.pixelOf(histogram, {shown.at(share), histogram.projection().viewport().y.centre()});
        };

        driver.press(Qt::Key_L);
        driver.drag({at(0.1), at(0.3)}, {}, Qt::LeftButton, [&] {
            using enum ViewStatus::State;
            for (int step = 1; step == 1 || (step < 1000 && histogram.status().state != Exact); ++step) {
                QTest::mouseMove(driver.window.windowHandle(), at(0.3 + 0.015 * (step % 40)));
                QTRY_VERIFY(histogram.status().state != Outdated);
            }
            QCOMPARE(histogram.status().state, Exact);
            QVERIFY(driver.session.document().isProvisional());
            QCOMPARE(histogram.series()[1].grid->inside, std::ssize(selectedIds(driver, "id")));
        });
    }

    void aPinchZoomsAboutTheFingers() {
        SquareDriver driver;
        const double width = driver.view(0).projection().viewport().x.size();
        const QPoint fingers = driver.at(2, 3);
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, fingers, fingers,
                                  driver.window.mapToGlobal(fingers), 1, {});
        QCoreApplication::sendEvent(driver.window.windowHandle(), &pinch);
        driver.settle();
        QCOMPARE(driver.view(0).projection().viewport().x.size(), width / 2);
        QVERIFY((driver.at(2, 3) - fingers).manhattanLength() <= 2);
    }

    void navigationHasItsOwnHistory() {
        SquareDriver driver;
        const auto viewport = [&] { return driver.view(0).projection().viewport(); };
        const Box first = viewport();
        driver.turnWheel(driver.at(5, first.y.low) + QPoint(0, 10), 2);
        const Box zoomed = viewport();
        QVERIFY(zoomed.y == first.y && zoomed.x.size() < first.x.size());
        driver.drag({driver.at(5, 5), driver.at(5, 5) - QPoint(0, 100)}, {}, Qt::RightButton);
        QCOMPARE(viewport().y.size(), first.y.size() / 2);
        QCOMPARE(viewport().x.size(), zoomed.x.size());
        driver.press(QKeySequence("Alt+Left"));
        QVERIFY(viewport() == zoomed);
        driver.press(Qt::Key_Home);
        QVERIFY(viewport() == first);

        driver.type(driver.named<QLineEdit>("The selection's definition"), "x in (2, 3) and y > 6");
        driver.press(QKeySequence("Shift+F"));
        QVERIFY(viewport().contains({2, 7}) && viewport().contains({3, 9}) && viewport().x.size() < 3);
        const ViewStatus& status = driver.view(0).status();
        QCOMPARE(status.shown + status.outside + status.null, 100);
        driver.type(driver.named<QLineEdit>("x limits, low"), "-4");
        QCOMPARE(viewport().x.low, -4);
    }

    void aClickShowsTheRecord() {
        SquareDriver driver;
        driver.click(driver.at(7, 4) + QPoint(3, -2));
        QCOMPARE(driver.session.pickedRow(), 47);
        QCOMPARE(driver.named<QTreeWidget>("The picked row").topLevelItem(4)->text(1), "11");
        QTest::mouseMove(driver.window.windowHandle(), driver.at(2, 3));
        QVERIFY(driver.view(0).status().readout.endsWith("1 row here"));
        driver.click(driver.at(7.5, 4.5));
        QVERIFY(!driver.session.pickedRow());
    }

    void aLassoKeepsEveryMoveFromBeforeThePress() {
        SquareDriver driver;
        QTest::mouseMove(driver.window.windowHandle(), driver.pixelOf(driver.view(0), {4, 4}));
        driver.click(driver.pixelOf(driver.view(0), {4, 4}));
        QVERIFY(driver.session.pickedRow());
        driver.press(Qt::Key_Escape);
        QVERIFY(!driver.session.pickedRow());
        for (const auto& [key, mayDropMoves] : {std::pair{Qt::Key_L, false}, {Qt::Key_R, true}}) {
            driver.press(key);
            QCOMPARE(QCoreApplication::testAttribute(Qt::AA_CompressHighFrequencyEvents), mayDropMoves);
        }
    }

    void aGestureEndsWhenItsPremisesChange() {
        SquareDriver driver;
        driver.press(Qt::Key_P);
        driver.click(driver.at(1, 1));
        driver.click(driver.at(6, 1));
        driver.type(*driver.frame(0).axisEdit(Direction::X), "z");
        driver.click(driver.at(6, 6));
        driver.press(Qt::Key_Return);
        QVERIFY(driver.session.selection() == nullptr);

        driver.press(Qt::Key_R);
        driver.drag({driver.at(1, 1), driver.at(5, 5)}, {}, Qt::LeftButton, [&] {
            driver.window.files().open(qt((driver.folder / "square.csv").string()));
            driver.settle();
        });
        QCOMPARE(driver.session.workspace().tables.size(), 2);
        for (const TableState& table : driver.session.workspace().tables) {
            QVERIFY(table.selections.empty());
        }
    }
};

QTEST_MAIN(TestGestures)
#include "tst_gestures.moc"
