#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "widgets/look/wording.h"

#include <QComboBox>
#include <QProcess>
#include <QPushButton>
#include <QTreeWidget>

using namespace milliard;
using namespace milliard::test;

class SearchDialogsTest : public QObject {
    Q_OBJECT

    Folder m_folder;
    QProcess m_server;
    QString m_url;

    /// Of the dialog that was shown last.
    template <class Widget>
    static Widget& part(const WindowDriver& driver, const QString& name) {
        QList<Widget*> all = driver.window.findChildren<Widget*>();
        all.removeIf([&](const Widget* one) {
            return !one->isVisible() || !one->window()->inherits("QDialog") ||
                   (one->accessibleName() != name && one->property("text").toString().remove('&') != name);
        });
        return !all.isEmpty() ? *all.last() : throw Error("no dialog has " + name.toStdString());
    }

    static void click(const WindowDriver& driver, const QString& button) {
        QTest::mouseClick(&part<QPushButton>(driver, button), Qt::LeftButton);
        driver.settle();
    }

    static void fill(const WindowDriver& driver, const QString& field, const QString& text) {
        part<QLineEdit>(driver, field).setText(text);
    }

    static std::string news(const WindowDriver& driver) {
        return part<QLabel>(driver, "How it went").text().toStdString();
    }

    void ask(WindowDriver& driver, const QString& action, const QString& path) const {
        driver.window.registry()[action]->trigger();
        driver.settle();
        fill(driver, "Address of the service", m_url + path);
    }

    void openStars(WindowDriver& driver) const {
        driver.window.runner().replay(
            {"open " + scriptWord((m_folder / "stars.csv").string()) + " bare", "sky", "look at 0 90"}, {});
        driver.settle();
    }

private Q_SLOTS:
    void initTestCase() {
        m_folder.put("stars.csv", "glon,glat\n10,20\n0,0\n");
        m_server.setWorkingDirectory(qt((m_folder / "").string()));
        m_server.start("/usr/bin/python3",
                       {qEnvironmentVariable("MILLIARD_SOURCE_DIR") + "/tests/support/canned_archive.py"});
        while (!m_server.canReadLine()) {
            QVERIFY2(m_server.waitForReadyRead(120'000), m_server.readAllStandardError());
        }
        m_url = m_server.readLine().trimmed();
        qputenv("no_proxy", "127.0.0.1");
        qputenv("MILLIARD_REGISTRY", m_url.toUtf8());
        qputenv("MILLIARD_SESAME", m_url.toUtf8());
        qputenv("MILLIARD_DOWNLOAD_DIR", (m_folder / "downloads").c_str());
    }

    void cleanupTestCase() {
        m_server.kill();
        m_server.waitForFinished();
    }

    void aConeStartsAtThePickedRowOrTheCentre() {
        WindowDriver driver;
        openStars(driver);
        // The galactic pole, and then the galactic centre.
        ask(driver, "vo.cone", "cone");
        VERIFY_CONTAINS(part<QLineEdit>(driver, "Position or name").text().toStdString(), "192.8594");
        click(driver, "Close");
        driver.session.pick(1);
        ask(driver, "vo.cone", "cone");
        fill(driver, "Radius", "30");
        click(driver, "Search");
        QVERIFY(qt(m_folder.bytesOf("asked")).contains(QRegularExpression(R"(RA=266\.40\d*&DEC=-28\.93\d*&SR=0\.5&)")));
        COMPARE_TEXT(driver.session.table()->title, "cone");
        QCOMPARE(driver.session.table()->info().rows, 2);
    }

    void aFailureStaysInTheDialogAndASilentServiceCanBeStopped() {
        WindowDriver driver;
        for (const char* action : {"vo.cone", "vo.images"}) {
            ask(driver, action, "nothing");
            click(driver, "Search");
            VERIFY_CONTAINS(news(driver), "Give a position");
            fill(driver, "Position or name", "1 2");
            click(driver, "Search");
            VERIFY_CONTAINS(news(driver), "404");
            fill(driver, "Address of the service", m_url + "silent");
            part<QPushButton>(driver, "Search").click();
            QTRY_VERIFY_WITH_TIMEOUT(m_folder.bytesOf("asked").starts_with("/silent"), 60'000);
            click(driver, "Stop");
            VERIFY_CONTAINS(news(driver), "cancelled");
            click(driver, "Close");
        }
        QVERIFY(driver.session.workspace().tables.empty());
    }

    void anImageOpensUnderTheSkyView() {
        WindowDriver driver;
        openStars(driver);
        ask(driver, "vo.images", "images");
        click(driver, "Search");
        click(driver, "Show under the Sky View");
        VERIFY_CONTAINS(news(driver), "404");
        auto& list = part<QTreeWidget>(driver, "What was found");
        list.setCurrentItem(list.topLevelItem(1));
        QCOMPARE(list.currentItem()->text(0), "<b>red</b>");
        click(driver, "Show under the Sky View");
        QCOMPARE(driver.session.workspace().tables.size(), 1);
        QVERIFY(driver.view(0).status().problems.isEmpty());
        click(driver, "View's Centre");
        QCOMPARE(part<QLineEdit>(driver, "Position or name").text(), "40 -20");
    }

    void theRegistryLeadsToASpectrum() {
        WindowDriver driver;
        driver.window.registry()["vo.registry"]->trigger();
        QVERIFY(part<QTreeWidget>(driver, "Services").topLevelItemCount() > 10);
        fill(driver, "Keywords", "barnard's");
        click(driver, "Search");
        VERIFY_CONTAINS(m_folder.bytesOf("asked"), "'barnard''s'");
        click(driver, "Use This Service");
        QCOMPARE(part<QComboBox>(driver, "Service").currentText(), "Nearby");
        fill(driver, "Position or name", "10 10");
        fill(driver, "Band from", "500 nm");
        click(driver, "Search");
        VERIFY_CONTAINS(m_folder.bytesOf("asked"), "&BAND=5e-07/&");
        click(driver, "Plot");
        COMPARE_TEXT(driver.session.table()->title, "blue arm");
        QCOMPARE(driver.view(0).settings().layers.at(0).kind, LayerSettings::Kind::Line);

        click(driver, "List as a Table");
        QAction* plot = driver.window.registry()["vo.row-spectrum"];
        QVERIFY(!plot->isEnabled());
        driver.session.pick(0);
        plot->trigger();
        driver.settle();
        QCOMPARE(driver.session.workspace().tables.size(), 3);
        QCOMPARE(driver.session.table()->info().rows, 3);
    }
};

QTEST_MAIN(SearchDialogsTest)
#include "tst_search_dialogs.moc"
