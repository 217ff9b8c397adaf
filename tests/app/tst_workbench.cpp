#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "widgets/panels/banners.h"
#include "widgets/workbench/sheet.h"

#include "widgets/look/wording.h"
#include <QClipboard>
#include <QComboBox>
#include <QListWidget>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QTreeWidget>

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
        QCOMPARE(sheet.rows().textAt(sheet.cursor().place, sheet.columns()[0]), "2500000001");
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
        QCOMPARE(driver.sheet().cursor().place, 2);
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

    void editsNeedUnlockingAndAreSeenUndoneAndSaved() {
        const StarFolder folder;
        SheetDriver driver;
        driver.open(folder);
        driver.clickCell(1, 3);
        driver.press(Qt::Key_Return);
        VERIFY_CONTAINS(driver.named<Banner>("Notice").text().toStdString(), "read-only");
        driver.press(QKeySequence("Ctrl+U"));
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
};

QTEST_MAIN(TestWorkbench)
#include "tst_workbench.moc"
