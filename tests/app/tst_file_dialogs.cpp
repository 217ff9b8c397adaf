#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "widgets/look/wording.h"

#include <QComboBox>
#include <QListWidget>
#include <QPlainTextEdit>

#include <QTableWidget>

using namespace milliard;
using namespace milliard::test;

class FileDialogsTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    QString path(std::string_view name) const { return qt((m_folder / name).string()); }

    static std::string textOf(const WindowDriver& driver, const QString& label) {
        driver.settle();
        return driver.named<QLabel>(label).text().toStdString();
    }

private Q_SLOTS:
    void aTextFileThatFailsGetsAPreviewToSettleIt() {
        m_folder.put("t.csv", "name;seen;n\nM\xfcller;01/02/2024;12\n");
        WindowDriver driver;
        driver.window.files().open(path("t.csv"));
        VERIFY_CONTAINS(textOf(driver, "What the file leaves open"), "t.csv, line 2: the text is not UTF-8");
        driver.named<QComboBox>("Encoding").setCurrentText("Western");
        VERIFY_CONTAINS(textOf(driver, "What the file leaves open"), "whether day or month comes first");
        driver.named<QComboBox>("Date order").setCurrentText("day first");
        driver.named<QComboBox>("Type of n").setCurrentText("string");
        COMPARE_TEXT(textOf(driver, "What the file leaves open"), "");
        const auto& preview = driver.named<QTableWidget>("Preview");
        QCOMPARE(preview.item(1, 0)->text() + " " + preview.item(1, 1)->text(), "Müller 2024-02-01");
        driver.acceptDialog();
        QCOMPARE(driver.session.table()->info().columns[2].type, DataType::String);

        driver.window.registry()["file.reopen"]->trigger();
        driver.settle();
        QCOMPARE(driver.named<QComboBox>("Encoding").currentText(), "Western");
        driver.named<QComboBox>("Type of n").setCurrentText("automatic");
        driver.acceptDialog();
        QCOMPARE(driver.session.workspace().tables.size(), 1);
        QCOMPARE(driver.session.table()->info().columns[2].type, DataType::Int64);
    }

    void anExportTakesTheChosenRowsAndColumns() {
        m_folder.put("t.csv", "RA,Dec,mag\n12:00:00,-00:30:00,5\n06:00:00,+10:00:00,15\n");
        WindowDriver driver;
        driver.window.files().open(path("t.csv"));
        driver.settle();
        QCOMPARE(driver.view(0).settings().x.expression.text(), "RA_deg");
        driver.session.run(
            driver.session.select(Selection(driver.session.table()->scope().read("mag < 9")), Combine::Replace, {}));

        driver.window.registry()["file.export-selection"]->trigger();
        VERIFY_CONTAINS(textOf(driver, "Size of the export"), "1 row × 5 columns, about ");
        driver.named<QLineEdit>("File to write").setText(path("out.fits"));
        QCOMPARE(driver.named<QComboBox>("Format").currentText(), "FITS");
        driver.named<QComboBox>("Format").setCurrentText("ECSV");
        for (const int row : {0, 1, 3}) {
            driver.named<QListWidget>("Columns to export").item(row)->setCheckState(Qt::Unchecked);
        }
        VERIFY_CONTAINS(textOf(driver, "Size of the export"), "1 row × 2 columns, about ");
        driver.acceptDialog();
        COMPARE_TEXT(m_folder.read("out.ecsv"), "mag int64: 5\nDec_deg float64 deg: -0.5\n");
        VERIFY_CONTAINS(m_folder.bytesOf("out.ecsv"), "selection: \"mag < 9\"");
    }

    void aWorkspaceShowsTheViewsOfOneTableOnly() {
        m_folder.put("t.csv", "x\n1\n2\n");
        {
            WindowDriver saver;
            const std::string open = "open " + path("t.csv").toStdString() + " bare";
            saver.window.runner().replay({open, "histogram x x", open, "histogram x x", open, "histogram x x",
                                          "workspace save " + path("three.milliard").toStdString()},
                                         {});
            saver.settle();
        }
        WindowDriver driver;
        driver.window.files().open(path("three.milliard"));
        driver.settle();
        QVERIFY(!driver.frame(0).isVisible() && !driver.frame(1).isVisible() && driver.frame(2).isVisible());
    }

    void aDatabaseListsItsTablesAndTakesAQuery() {
        COMPARE_TEXT(
            m_folder.python(
                "import sqlite3\nsqlite3.connect('t.db').executescript('CREATE TABLE stars AS SELECT 1.5 AS x')"),
            "");
        WindowDriver driver;
        driver.window.registry()["file.open-database"]->trigger();
        driver.named<QLineEdit>("Database address").setText("sqlite:" + path("t.db"));
        QTest::keyClick(&driver.named("Database address"), Qt::Key_Return);
        COMPARE_TEXT(textOf(driver, "Database message"), "Tables and views: 1");
        driver.named<QPlainTextEdit>("SQL query").setPlainText("SELECT 2 * x AS twice FROM stars");
        driver.acceptDialog();
        COMPARE_TEXT(driver.session.table()->info().columns.at(0).name, "twice");
    }
};

QTEST_MAIN(FileDialogsTest)
#include "tst_file_dialogs.moc"
