#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"
#include "widgets/look/wording.h"
#include "widgets/panels/banners.h"
#include "widgets/session/activity.h"

#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTreeWidget>

#include <csignal>

using namespace milliard;
using namespace milliard::test;

namespace {

constexpr int patience = 60'000;

/// A window beside astropy's hub and another program. The row at (x, y) of its 10 × 10 square has the id 10 y + x.
class LinkedDriver : public WindowDriver {
public:
    LinkedDriver() : WindowDriver(asIfLarge) {
        const QString lock = qt((folder / "lock").string());
        qputenv("SAMP_HUB", "std-lockurl:file://" + lock.toUtf8());
        qputenv("MILLIARD_DOWNLOAD_DIR", (folder / "downloads").c_str());
        other.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        other.start(qEnvironmentVariable("MILLIARD_SOURCE_DIR") + "/tests/support/samp_hubs.py", {lock});
        std::string text = "id,x,y,ra,dec\n";
        for (int id = 0; id < 100; ++id) {
            text += fmt::format("{0},{1},{2},{3},{2}\n", id, id % 10, id / 10, 100 + id % 10);
        }
        folder.put("square.csv", text);
        enter("open " + scriptWord((folder / "square.csv").string()) + " bare");
        enter("density x x y y");
        enter("sky");
        heard("ready");
    }

    ~LinkedDriver() {
        other.kill();
        other.waitForFinished();
    }

    void enter(const std::string& line) {
        window.runner().start(line);
        settle();
    }

    void choose(const QString& action) const {
        window.registry()[action]->trigger();
        settle();
    }

    /// One part of the other program's next line. A list is joined by blanks.
    QString heard(const QString& key) {
        if (!QTest::qWaitFor([this] { return other.canReadLine(); }, patience)) {
            fail("the other program says no {}; the notice is: {}", key.toStdString(), notice().toStdString());
        }
        last = QJsonDocument::fromJson(other.readLine()).object();
        return last.contains(key) ? last[key].toVariant().toStringList().join(' ') : QJsonDocument(last).toJson();
    }

    /// Returns the error that the other program gets.
    QString receive(const QByteArray& mtype, const QJsonObject& parameters) {
        other.write(mtype + " " + QJsonDocument(parameters).toJson(QJsonDocument::Compact) + "\n");
        QString answer = heard("answer");
        settle();
        return answer;
    }

    QPoint at(double x, double y) const { return pixelOf(view(0), {x, y}); }
    QString notice() const { return named<Banner>("Notice").text(); }

    Folder folder;
    QProcess other;
    QJsonObject last;
};

} // namespace

class TestSampWindow : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QStandardPaths::setTestModeEnabled(true); }

    void aLassoAndAPickGoBothWays() {
        LinkedDriver driver;
        const QLabel& indicator = driver.named<QLabel>("Programs on the SAMP hub");
        QVERIFY(!indicator.isVisible() && !driver.window.registry()["samp.connect"]->isChecked());

        driver.enter("select right x >= 7");
        driver.choose("samp.table");
        QTRY_COMPARE_WITH_TIMEOUT(indicator.text(), "SAMP: Other Tool", patience);
        driver.named<QComboBox>("Rows to send").setCurrentText("right");
        driver.named<QComboBox>("Program").setCurrentIndex(1);
        driver.acceptDialog();
        QVERIFY(driver.heard("table").startsWith("7 8 9 17 18 19 27"));
        const QJsonValue id = driver.last["table-id"];
        QCOMPARE(driver.notice(), "The table has gone to Other Tool");

        driver.click(driver.at(8, 2));
        QCOMPARE(QSet({driver.heard("mtype"), driver.heard("mtype")}),
                 QSet<QString>({"table.highlight.row", "coord.pointAt.sky"}));
        driver.choose("samp.row");
        QCOMPARE(driver.heard("row"), "7");
        driver.choose("samp.position");
        QCOMPARE(driver.heard("ra"), "108");

        driver.press(Qt::Key_L);
        driver.drag({driver.at(5.5, 0.5), driver.at(8.5, 0.5), driver.at(8.5, 2.5), driver.at(5.5, 2.5)});
        QCOMPARE(driver.heard("row-list"), "3 4 6 7");
        QCOMPARE(driver.receive("table.select.rowList", {{"table-id", id}, {"row-list", driver.last["row-list"]}}), "");
        QCOMPARE(driver.session.table()->selections.size(), 1U);

        QCOMPARE(driver.receive("table.select.rowList", {{"table-id", id}, {"row-list", QJsonArray()}}), "");
        QCOMPARE(driver.session.table()->selections.size(), 1U);

        // What has come is not sent back, so the next that the other program hears is its answer.
        QCOMPARE(driver.receive("table.select.rowList", {{"table-id", id}, {"row-list", QJsonArray{"29", "0", "1"}}}),
                 "");
        COMPARE_TEXT(driver.session.selection()->name, "from_other_tool");
        COMPARE_TEXT(driver.session.selection()->rows().text(), "in_rows('7-8 99')");
        QCOMPARE(driver.named<QTreeWidget>("Selections").topLevelItem(1)->text(1), "3");
        QCOMPARE(driver.receive("table.highlight.row", {{"table-id", id}, {"row", "4"}}), "");
        QCOMPARE(driver.session.pickedRow(), 18);
        QVERIFY(driver.receive("table.highlight.row", {{"table-id", id}, {"row", "30"}}).contains("no row 30"));
        QVERIFY(driver.notice().startsWith("Cannot take the row from Other Tool"));

        QCOMPARE(driver.receive("coord.pointAt.sky", {{"ra", "103.5"}, {"dec", "-2.25"}}), "");
        driver.session.setView(driver.view(1).settings().id);
        driver.choose("samp.centre");
        QCOMPARE(driver.heard("ra"), "103.5");
        QCOMPARE(driver.last["dec"].toString(), "-2.25");

        driver.press(QKeySequence("Ctrl+Z"));
        QCOMPARE(driver.heard("row-list"), "3 4 6 7");
        driver.choose("samp.announce");
        driver.enter("select right x = 7 and y = 0");
        driver.enter("select right x = 8 and y = 0");
        driver.choose("samp.selection");
        QCOMPARE(driver.heard("row-list"), "1");

        QCOMPARE(driver.receive("table.load.votable", {{"url", driver.last["url"]}, {"name", "square"}}), "");
        COMPARE_TEXT(driver.session.table()->title, "square 2");
        QCOMPARE(driver.session.table()->info().rows, 30);
        driver.choose("samp.connect");
        QTRY_VERIFY(!indicator.isVisible());
    }

    void aSelectionOfTheSameFileTiesItAndDrawsNoReply() {
        LinkedDriver driver;
        driver.enter("select mine x = 0");
        driver.choose("samp.connect");
        const QString url = "file://" + qt((driver.folder / "square.csv").string());
        QCOMPARE(driver.receive("table.select.rowList", {{"url", url}, {"row-list", QJsonArray{"5"}}}), "");
        driver.enter("select mine y = 0 and x < 2");
        QCOMPARE(driver.heard("row-list"), "0 1");
    }

    void theWindowWorksOnBesideAFrozenOrDeadHub() {
        LinkedDriver driver;
        driver.enter("samp send table");
        driver.heard("table");
        ::kill(static_cast<pid_t>(driver.other.processId()), SIGSTOP);
        const auto& selections = driver.named<QTreeWidget>("Selections");
        for (const int rows : {20, 30}) {
            driver.window.runner().start(fmt::format("select s id < {}", rows));
            QTRY_COMPARE_WITH_TIMEOUT(selections.topLevelItem(0)->text(1), QString::number(rows), patience);
            QTRY_VERIFY(std::ranges::count(driver.session.activities(), "Sending the selection", &Activity::label) ==
                        1);
        }
        driver.other.kill();
        QTRY_VERIFY_WITH_TIMEOUT(!driver.window.registry()["samp.connect"]->isChecked(), patience);
        driver.settle();
        driver.choose("samp.connect");
        QVERIFY2(driver.notice().startsWith("No SAMP hub answers"), qPrintable(driver.notice()));
    }
};

QTEST_MAIN(TestSampWindow)
#include "tst_samp_window.moc"
