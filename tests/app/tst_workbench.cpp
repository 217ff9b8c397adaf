#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "widgets/look/wording.h"
#include "widgets/panels/banners.h"
#include "widgets/views/dashboard/dashboard_view.h"
#include "widgets/workbench/sheet.h"

#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QToolButton>
#include <QTreeWidget>
#include <fstream>

using namespace milliard;
using namespace milliard::test;

namespace {

struct StarFolder : Folder {
    StarFolder() {
        put("stars.csv", "id,ra,dec,mag\n4295806720123456789,10,1,0.1234567890123456\n4295806720123456790,20,2,\n3,30,"
                         "3,-5\n4,40,4,7\n");
    }
};

class SheetDriver : public WindowDriver {
public:
    using WindowDriver::WindowDriver;

    void open(const Folder& folder) {
        window.files().open(qt((folder / "stars.csv").string()));
        settle();
        press(Qt::Key_F5);
    }
    void enter(const std::string& line) {
        window.runner().start(line);
        settle();
    }
    Sheet& sheet() const { return named<Sheet>("Rows"); }
    /// The place -1 is the heading.
    void clickCell(std::int64_t place, int column) const {
        click(sheet().viewport()->mapTo(&window, sheet().rectOf({place, column}).center()));
    }
    std::string shown(int column) const {
        QStringList cells;
        for (std::int64_t place = 0; place < sheet().rows().total(); ++place) {
            cells << sheet().rows().textAt(place, sheet().columns().at(column)).value_or("?");
        }
        return cells.join(' ').toStdString();
    }
    void typeIntoCell(const QString& text) const {
        press(Qt::Key_Return);
        type(named<QLineEdit>("Cell"), text);
    }
    std::string listed(const QString& list, int row) const {
        const QTreeWidgetItem* item = named<QTreeWidget>(list).topLevelItem(row);
        QStringList cells;
        while (item != nullptr && cells.size() < item->columnCount()) {
            cells << item->text(static_cast<int>(cells.size()));
        }
        return cells.join(' ').simplified().toStdString();
    }
};

} // namespace

class TestWorkbench : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QStandardPaths::setTestModeEnabled(true);
    }

    void theLastOfThreeBillionRowsIsAKeyAway() {
        constexpr std::int64_t length = 3'000'000'000;
        const auto table = std::make_shared<Table>(Table{{.rows = length, .columns = {{"id", DataType::Int64}}}});
        table->columns.push_back(columnOf([](RowRange rows, ChunkBuffer& buffer) {
            const std::span<std::int64_t> ids = buffer.values<std::int64_t>(rows.count);
            for (std::size_t index = 0; index < rows.count; ++index) {
                ids[index] = rows.rowAt(index);
            }
            return Chunk::of(ids);
        }));
        SheetDriver driver;
        driver.session.run(commands::openTable({LocalEngine::adopt(table, "long")}, "long", {}));
        driver.press(Qt::Key_F5);
        const Sheet& sheet = driver.sheet();
        driver.press(QKeySequence("Ctrl+End"));
        QCOMPARE(sheet.rows().textAt(length - 1, sheet.columns()[0]), "2999999999");
        QCOMPARE(driver.session.pickedRow(), length - 1);
        QCOMPARE(sheet.verticalScrollBar()->value(), sheet.verticalScrollBar()->maximum());
        driver.type(driver.named<QLineEdit>("Go to row"), "2,500,000,001");
        QCOMPARE(sheet.rows().textAt(sheet.cursorCell().place, sheet.columns()[0]), "2500000001");
    }

    void rankingsFollowTheSelectionAndAClickPlots() {
        const Folder folder;
        std::string rows = "n,noise,square,wave\n";
        for (int n = 0; n < 600; ++n) {
            rows += fmt::format("{},{},{},{}\n", n, n * 7919 % 3, n * n, std::sin(n / 20.0));
        }
        folder.put("stars.csv", rows);
        SheetDriver driver;
        driver.open(folder);
        const auto clickFirstOf = [&](const QListWidget& cards) {
            driver.click(cards.viewport()->mapTo(&driver.window, cards.visualItemRect(cards.item(0)).center()));
        };
        const auto& summary = driver.named<QLabel>("Ranking columns");
        const auto& columns = driver.named<QListWidget>("Special columns");
        driver.enter("select early n < 100");
        QCOMPARE(columns.count(), 0);
        driver.press(QKeySequence("Shift+F6"));
        QCOMPARE(summary.text(), "100 rows against the other 500.");
        VERIFY_CONTAINS(columns.item(3)->text().toStdString(), "n; defines the selection");

        const std::size_t views = driver.session.workspace().views.size();
        clickFirstOf(columns);
        clickFirstOf(columns);
        QCOMPARE(driver.session.workspace().views.size(), views + 1);
        VERIFY_CONTAINS(driver.session.view()->script(), "histogram x \"square\"");
        driver.press(QKeySequence("Ctrl+Z"));
        QCOMPARE(driver.session.workspace().views.size(), views);
        const int plainWidth = columns.gridSize().width();
        driver.enter("column kind = if(square < 10000, 'a large cloud', 'the thin disc')");
        QCOMPARE_GT(columns.gridSize().width(), plainWidth);
        driver.press(QKeySequence("Ctrl+Z"));
        driver.enter("select early n < 0");
        QVERIFY(summary.text() == "The selection holds no row." && columns.count() == 0);

        driver.press(QKeySequence("Shift+F7"));
        const auto& planes = driver.named<QListWidget>("Ranked planes");
        QCOMPARE(planes.item(1)->text(), "n; square; copy");
        clickFirstOf(planes);
        VERIFY_CONTAINS(driver.session.view()->script(), "density x \"n\" y \"wave\"");
        driver.named<QAbstractButton>("Planes of the selection").click();
        driver.settle();
        QCOMPARE(planes.count(), 0);
    }

    void rowsAreSortedFoundPickedAndCopied() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        driver.clickCell(-1, 3);
        COMPARE_TEXT(driver.shown(3), "-5 0.123456789 7 null");
        driver.clickCell(-1, 3);
        COMPARE_TEXT(driver.shown(3), "7 0.123456789 -5 null");
        driver.click(driver.view(0).mapTo(&driver.window, driver.view(0).panes()[0]->pixelOf({30, 3})->toPoint()));
        QCOMPARE(driver.sheet().cursorCell().place, 2);
        driver.clickCell(0, 0);
        QCOMPARE(driver.session.pickedRow(), 3);
        driver.type(driver.named<QLineEdit>("Find a value"), "4295806720123456790");
        QCOMPARE(driver.session.pickedRow(), 1);

        QGuiApplication::clipboard()->setText("4295806720123456789\n4\n");
        driver.clickCell(0, 0);
        driver.press(QKeySequence("Ctrl+V"));
        driver.acceptDialog();
        driver.window.registry()["rows.selected"]->trigger();
        driver.settle();
        driver.press(QKeySequence("Ctrl+A"));
        driver.press(QKeySequence("Ctrl+C"));
        QCOMPARE(QGuiApplication::clipboard()->text(), "4\t40\t4\t7\n4295806720123456789\t10\t1\t0.1234567890123456");
    }

    void aSmallTableIsCheckedUnaskedAndMendedWithAClick() {
        const Folder folder;
        folder.put("stars.csv",
                   "id,mag,err\n1,12.5,0.1\n2,-999,0.2\n2,13.5,9.999\n4,99.99,0.1\n5,14,0.3\n6,-999,0.2\n");
        SheetDriver driver;
        driver.window.files().open(qt((folder / "stars.csv").string()));
        driver.settle();
        const QSize sizeOfView = driver.view(0).size();
        auto& offer = driver.named<QToolButton>("Data check");
        QTRY_COMPARE(offer.text(), "4 findings");
        QCOMPARE(driver.view(0).size(), sizeOfView);

        driver.click(offer.mapTo(&driver.window, offer.rect().center()));
        const auto& list = driver.named<QTreeWidget>("Findings");
        const auto clickCell = [&](int row, int cell) {
            driver.click(
                list.viewport()->mapTo(&driver.window, list.visualRect(list.model()->index(row, cell)).center()));
        };
        COMPARE_TEXT(driver.listed("Findings", 0), "mag 2 -999 seems to stand for a missing value Select Make null");
        clickCell(3, 3);
        COMPARE_TEXT(driver.session.selection()->selection.condition().text(), "id in (2)");
        clickCell(0, 4);
        QCOMPARE(offer.text(), "3 findings");
        driver.window.registry()["analyse.nullify"]->trigger();
        driver.settle();
        QCOMPARE(offer.text(), "1 finding");
        driver.press(QKeySequence("Ctrl+Z"));
        QCOMPARE(offer.text(), "3 findings");
        QVERIFY(offer.isHidden());
        driver.press(Qt::Key_F5);
        QVERIFY(offer.isVisible());
        COMPARE_TEXT(driver.shown(1), "12.5 null 13.5 99.99 14 null");
    }

    void aLargeTableIsCheckedOnlyWhenAsked() {
        const auto table = std::make_shared<Table>(Table{{.rows = 2'000'000, .columns = {{"x", DataType::Float64}}}});
        table->columns.push_back(columnOf([](RowRange rows, ChunkBuffer& buffer) {
            const std::span<double> values = buffer.values<double>(rows.count);
            for (std::size_t index = 0; index < rows.count; ++index) {
                values[index] = rows.rowAt(index) == 1'234'567 ? -9999 : static_cast<double>(rows.rowAt(index) % 7);
            }
            return Chunk::of(values);
        }));
        SheetDriver driver;
        driver.session.run(commands::openTable({LocalEngine::adopt(table, "long")}, "long", {}));
        driver.press(QKeySequence("Shift+F8"));
        QCOMPARE(driver.named<QToolButton>("Data check").text(), "Check the data");
        driver.window.registry()["analyse.check"]->trigger();
        driver.settle();
        COMPARE_TEXT(driver.named<QLabel>("State of the check").text().toStdString(), "1 finding in 2,000,000 rows");
    }

    void editsNeedUnlockingAndAreSeenUndoneAndSaved() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        driver.clickCell(1, 3);
        driver.press(Qt::Key_Return);
        VERIFY_CONTAINS(driver.named<Banner>("Notice").text().toStdString(), "read-only");
        driver.press(QKeySequence("Ctrl+U"));
        QVERIFY(driver.named<Banner>("Notice").isHidden());
        driver.typeIntoCell("2.5");
        driver.press(Qt::Key_Delete);
        COMPARE_TEXT(driver.shown(3), "0.123456789 2.5 null 7");
        driver.press(QKeySequence("Ctrl+Z"));
        driver.press(QKeySequence("Ctrl+S"));
        VERIFY_CONTAINS(folder.read("stars.csv"), "0.1234567890123456 2.5 -5 7");
        QVERIFY(!driver.session.document().hasUnsavedEdits());
    }

    void thePanelsFollowTheSelection() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        driver.enter("select east ra > 15");
        driver.enter("refine east faint mag > 0");
        driver.press(Qt::Key_F7);
        COMPARE_TEXT(driver.listed("Cut flow", 1), "faint 3 1 1 1 33.3% mag > 0");
        driver.named<QTreeWidget>("Cut flow").topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        driver.settle();
        COMPARE_TEXT(driver.listed("Cut flow", 1), "faint 4 1 1 2 50% mag > 0");
        driver.press(Qt::Key_F6);
        COMPARE_TEXT(driver.listed("Statistics", 1), "ra faint 2 0 10 40 25 15 25 15 17.5 32.5");
        driver.press(QKeySequence("Ctrl+H"));
        driver.type(driver.named<QLineEdit>("Console"), "remove faint");
        QCOMPARE(driver.session.table()->selections.size(), 1U);
    }

    void eachTableKeepsItsCurrentSelection() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        const TableId stars = driver.session.table()->id;
        driver.enter("select faint mag > 0");
        driver.enter("select north dec > 0");
        driver.session.setSelection("faint");
        driver.enter("sort by mag");
        QVERIFY(driver.session.table()->id != stars);
        driver.enter("select east ra > 0");
        driver.session.setTable(stars);
        COMPARE_TEXT(driver.session.selection()->name, "faint");
    }

    void eachDialogMakesItsTable() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        const TableId stars = driver.session.table()->id;
        for (const char* action : {"analyse.sort", "analyse.group", "analyse.join", "analyse.match"}) {
            driver.session.setTable(stars);
            driver.window.registry()[action]->trigger();
            driver.acceptDialog();
            QVERIFY2(driver.session.table()->id != stars, action);
            QCOMPARE(driver.session.table()->info().rows, 4);
        }
        COMPARE_TEXT(driver.view(driver.session.workspace().views.size() - 4).settings().x.expression.text(),
                     "separation");
    }

    void unsavedEditsComeBackAfterACrash() {
        const StarFolder folder;
        QSettings store(qt((folder / "settings.ini").string()), QSettings::IniFormat);
        {
            // It is never closed.
            SheetDriver driver({}, &store);
            driver.open(folder);
            driver.enter("unlock");
            driver.enter("cell 1 mag 8");
            QTRY_VERIFY(!QDir(driver.preferences.recoveryFolder()).entryList({"*.milliard"}).isEmpty());
        }
        SheetDriver driver({}, &store);
        driver.named<Banner>("Recovery").findChild<QAbstractButton*>()->click();
        driver.settle();
        COMPARE_TEXT(driver.shown(3), "0.123456789 8 -5 7");
        QVERIFY(driver.session.document().hasUnsavedEdits());
        QVERIFY(driver.named<Banner>("Recovery").isHidden());
    }

    void aQueryIsCheckedCompletedRunAndRemembered() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        driver.press(Qt::Key_F4);
        auto& edit = driver.named<QPlainTextEdit>("ADQL query");
        const auto& message = driver.named<QLabel>("What the query would do, or what is wrong with it");
        QCOMPARE(edit.toPlainText(), "SELECT TOP 1000 *\nFROM stars\n");

        edit.setPlainText("SELECT 'α', id FROM stars WHERE mog > 0");
        QTRY_COMPARE(message.text(), "There is no column mog (the nearest is mag)");
        QCOMPARE(edit.extraSelections().at(0).cursor.selectedText(), "mog");

        edit.setPlainText("SELECT id FROM stars WHERE 0 < ");
        edit.moveCursor(QTextCursor::End);
        QTest::keyClicks(&edit, "ma");
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
        QTest::keyClick(&edit, Qt::Key_Return, Qt::ControlModifier);
        driver.settle();
        QCOMPARE(message.text(), "The table query has 2 rows");
        QCOMPARE(driver.preferences.recentQueries(), {"SELECT id FROM stars WHERE 0 < mag"});
        QCOMPARE(driver.named<QListWidget>("Earlier queries").count(), 1);

        driver.enter("table stars select faint mag > 1");
        driver.window.registry()["select.copy-adql"]->trigger();
        QCOMPARE(QGuiApplication::clipboard()->text(), "SELECT *\nFROM stars\nWHERE mag > 1");
    }

    void aDashboardIsBrushedAndKeepsUpWithItsFile() {
        const Folder folder;
        folder.put("stars.csv", "band,chip,flux\ng,1,1\nr,1,2\nr,2,3\n,2,4\nr,,5\n");
        SheetDriver driver;
        driver.open(folder);
        driver.enter("dashboard band, chip");
        driver.press(Qt::Key_F5);
        const auto& dashboard = dynamic_cast<DashboardView&>(driver.view(driver.session.workspace().views.size() - 1));
        const auto bars = [&] {
            driver.settle();
            std::string text;
            for (const BarChart& chart : dashboard.charts()) {
                for (std::size_t bar = 0; bar < chart.values.size(); ++bar) {
                    text += fmt::format("{}:{}/{} ", toText(chart.values[bar]), chart.series.back().rows[bar],
                                        chart.series[0].heights[bar]);
                }
            }
            return QString::fromStdString(text).trimmed();
        };
        const auto at = [&](std::size_t chart, std::size_t bar) {
            return dashboard.mapTo(&driver.window, dashboard.lineOf(chart, bar).center().toPoint());
        };
        const auto definition = [&] { return qt(driver.session.selection()->selection.condition().text()); };
        QCOMPARE(bars(), "r:3/3 g:1/1 null:1/1 1:2/2 2:2/2 null:1/1");

        driver.click(at(0, 0));
        QCOMPARE(definition(), "band = 'r'");
        QCOMPARE(bars(), "r:3/3 g:0/1 null:0/1 1:1/2 2:1/2 null:1/1");
        driver.drag({at(1, 1), at(1, 2)});
        QCOMPARE(definition(), "chip = 2 or chip is null");
        QCOMPARE(bars(), "r:2/3 g:0/1 null:1/1 1:0/2 2:2/2 null:1/1");
        driver.drag({at(0, 0), at(0, 1)}, Qt::ShiftModifier | Qt::ControlModifier);
        QCOMPARE(bars(), "r:2/3 g:0/1 null:0/1 1:0/2 2:1/2 null:1/1");
        driver.enter(
            fmt::format("view {} dashboard band, chip stat \"sum(flux)\"", static_cast<int>(dashboard.settings().id)));

        driver.window.registry()["file.follow"]->trigger();
        std::ofstream file(folder / "stars.csv", std::ios::app);
        file << "g,2,0.5\nbroken\ng,2" << std::flush;
        QTRY_COMPARE(bars(), "r:2/10 g:1/1.5 null:0/4 1:0/3 2:2/7.5 null:1/5");
        file << ",100\n" << std::flush;
        QTRY_COMPARE(bars(), "g:2/101.5 r:2/10 null:0/4 1:0/3 2:3/107.5 null:1/5");
        QVERIFY(driver.session.table()->warnings.at(0).starts_with("left out 1 malformed row"));
        QVERIFY(driver.window.registry()["file.follow"]->isEnabled());
        file << "r,1,1" << std::flush;
        QCOMPARE(driver.session.engine().openFirst(driver.session.table()->stored->source(), {}).table->info().rows, 7);
        driver.enter(fmt::format("view {} grid {}", static_cast<int>(dashboard.settings().id),
                                 scriptWord((folder / "bars.csv").string())));
        VERIFY_CONTAINS(folder.bytesOf("bars.csv"), "\nband,g,3,101.5,2,100.5\n");
        driver.session.document().undo();
        QCOMPARE(bars(), "g:2/3 r:2/3 null:0/1 1:0/2 2:3/4 null:1/1");

        folder.put("stars.csv", "band\n");
        QTRY_VERIFY(!driver.window.registry()["file.follow"]->isChecked());
        QCOMPARE(driver.session.table()->info().rows, 7);
    }

    void aBrushOnADashboardAsksTheSameQueriesWhereverItIs() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        driver.press(Qt::CTRL | Qt::Key_7);
        const auto& dashboard = dynamic_cast<DashboardView&>(driver.view(driver.session.workspace().views.size() - 1));
        const auto keyFor = [&](std::string_view cut) {
            return BarChartPlan(dashboard.table(), dashboard.settings(), std::array{Expression::parse(cut)},
                                dashboard.charts())
                .queries()[1]
                .key();
        };
        QVERIFY(keyFor("ra = 10") == keyFor("ra from 20 to 40"));
        QVERIFY(keyFor("ra > 10 * dec") != keyFor("ra > 20 * dec"));
    }

    void dialogsClusterAndClassify() {
        const Folder folder;
        folder.put("stars.csv", "parallax,pmra,pmdec\n1,0,0\n1.1,0.1,0\n1.2,0,0.1\n9,8,8\n9.1,8,8.1\n");
        SheetDriver driver;
        driver.open(folder);
        driver.window.registry()["analyse.cluster"]->trigger();
        driver.named<QComboBox>("Method").setCurrentIndex(1);
        driver.named<QLineEdit>("Clusters").setText("2");
        driver.acceptDialog();
        COMPARE_TEXT(driver.shown(3), "1 1 1 2 2");

        driver.enter("select far cluster = 2");
        driver.window.registry()["analyse.classify"]->trigger();
        driver.acceptDialog();
        driver.press(Qt::Key_F5);
        COMPARE_TEXT(driver.shown(4), "other other other far far");
    }
};

QTEST_MAIN(TestWorkbench)
#include "tst_workbench.moc"
