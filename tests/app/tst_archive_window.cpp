#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "widgets/look/wording.h"

#include <QComboBox>
#include <QJsonDocument>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QScopeGuard>
#include <QTreeWidget>

using namespace milliard;
using namespace milliard::test;

namespace {

class ArchiveDriver : public WindowDriver {
public:
    void push(const QString& text) const {
        for (QPushButton* button : window.findChildren<QPushButton*>()) {
            if (button->text().remove('&') == text && button->isVisible()) {
                button->click();
            }
        }
        settle();
    }

    template <class Widget>
    Widget& inDialog(const QString& name) const {
        for (Widget* widget : window.findChild<QDialog*>()->findChildren<Widget*>()) {
            if (widget->accessibleName() == name) {
                return *widget;
            }
        }
        fail("the dialog has nothing named {}", name.toStdString());
    }

    void choose(const QString& name, const QString& item) const {
        auto& box = inDialog<QComboBox>(name);
        box.setCurrentIndex(box.findText(item));
        emit box.activated(box.currentIndex());
        QCoreApplication::processEvents();
    }

    std::string query() const { return inDialog<QPlainTextEdit>("ADQL query").toPlainText().toStdString(); }

    std::string news() const {
        QString all;
        for (const QLabel* label : window.findChildren<QLabel*>()) {
            all += label->accessibleName() == "How it went" && label->isVisible() ? label->text() : "";
        }
        return all.toStdString();
    }
};

} // namespace

/// The window against a node: for TAP with a token, and with a table that stays there.
class TestArchiveWindow : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void buildsRunsAndRemembersQueries() {
        const Folder folder;
        folder.put("stars.csv", "id,ra,dec,kind\n1,10,1,O'Neil\n2,10,1.01,dwarf\n3,10,1.02,O'Neil\n4,40,4,O'Neil\n");
        folder.put("mine.csv", "n,ra,dec\n7,10.0001,1.02\n8,200,0\n");
        folder.put("token", "sesame-0123456789\n");
        qputenv("MILLIARD_DOWNLOAD_DIR", (folder / "downloads").c_str());
        QProcess node;
        node.start(qEnvironmentVariable("MILLIARD_PROGRAM"),
                   {"serve", qt((folder / "stars.csv").string()), "--port", "0", "--json", "--token-file",
                    qt((folder / "token").string())});
        const auto stop = qScopeGuard([&] {
            node.terminate();
            node.waitForFinished();
        });
        QVERIFY(node.waitForReadyRead());
        const QString url = QJsonDocument::fromJson(node.readLine())["url"].toString() + "/tap";

        ArchiveDriver driver;
        driver.window.files().open(qt((folder / "mine.csv").string()));
        driver.settle();
        driver.window.registry()["vo.tap"]->trigger();
        driver.named<QComboBox>("TAP service").setEditText(url);
        driver.push("List Tables");
        VERIFY_CONTAINS(driver.news(), "sign in");
        driver.push("Sign In…");
        driver.named<QLineEdit>("Password or token").setText("sesame-0123456789");
        driver.push("Sign In");
        driver.push("List Tables");

        auto& tables = driver.named<QTreeWidget>("The archive's tables");
        tables.setCurrentItem(tables.topLevelItem(0)->child(0));
        driver.settle();
        driver.named<QTreeWidget>("The archive's columns").topLevelItem(0)->setCheckState(0, Qt::Checked);
        driver.push("Add a Condition");
        driver.choose("Column of the condition", "kind");
        driver.choose("Comparison", "=");
        driver.named<QLineEdit>("Value").setText("O'Neil");
        driver.inDialog<QLineEdit>("Position or name").setText("10 1");
        VERIFY_CONTAINS(driver.query(), "kind = 'O''Neil'");
        const std::string first = driver.query();
        driver.push("Run");
        // It has made way for the views, and comes back as it was.
        VERIFY_CONTAINS(driver.named<Banner>("Notice").text().toStdString(), "has 2 rows");
        QVERIFY(driver.news().empty());
        driver.window.registry()["vo.tap"]->trigger();
        COMPARE_TEXT(driver.query(), first);

        driver.choose("Table to match", "mine");
        driver.push("Run");
        driver.window.registry()["vo.tap"]->trigger();
        VERIFY_CONTAINS(driver.news(), "query2 has 1 row");
        driver.choose("Way to match", "XMATCH, below");
        driver.push("Run");
        VERIFY_CONTAINS(driver.news(), "query3 has 1 row");
        QCOMPARE(driver.inDialog<QTreeWidget>("Plan of the query").topLevelItemCount(), 6);

        auto& earlier = driver.inDialog<QListWidget>("Earlier queries");
        emit earlier.itemClicked(earlier.item(2));
        COMPARE_TEXT(driver.query(), first);
        driver.named<QLineEdit>("Row limit").setText("1");
        driver.push("Run");
        VERIFY_CONTAINS(driver.news(), "truncated");
        QVERIFY(script::scriptText(driver.session.document()).find("sesame") == std::string::npos);
    }

    void recoversFromARestartOfItsServer() {
        const Folder folder;
        folder.put("few.csv", "x,y\n1,1\n2,5\n3,2\n4,7\n");
        QProcess node;
        const auto serve = [&](int port) {
            node.start(qEnvironmentVariable("MILLIARD_PROGRAM"),
                       {"serve", qt((folder / "few.csv").string()), "--port", QString::number(port), "--json"});
            node.waitForReadyRead();
            return QUrl(QJsonDocument::fromJson(node.readLine())["url"].toString()).port();
        };
        const auto kill = [&] {
            node.kill();
            node.waitForFinished();
        };
        const auto stop = qScopeGuard(kill);
        const int port = serve(0);

        WindowDriver driver;
        driver.window.files().open(QString("milliard://127.0.0.1:%1/few").arg(port));
        driver.settle();
        const auto select = [&](std::string_view condition) {
            driver.session.run(
                driver.session.select(Selection(Expression::parse(condition)), Combine::Replace, "select"));
            driver.settle();
        };
        const auto selected = [&] { return driver.named<QTreeWidget>("Selections").topLevelItem(0)->text(1); };
        select("x > 1");
        QCOMPARE(selected(), "3");

        kill();
        select("x > 2");
        QCOMPARE(driver.view(0).status().state, ViewStatus::State::Failed);
        VERIFY_CONTAINS(driver.view(0).status().error.toStdString(), "is not available");

        QCOMPARE(serve(port), port);
        QTRY_COMPARE_WITH_TIMEOUT(driver.view(0).status().state, ViewStatus::State::Exact, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(selected(), "2", 60'000);
    }
};

QTEST_MAIN(TestArchiveWindow)
#include "tst_archive_window.moc"
#include "widgets/panels/banners.h"
