// The window's tables, views, menus and messages, as they come and go.

#include "tests/app/square_driver.h"
#include "tests/support/queries.h"
#include "widgets/controls/column_drag.h"
#include "widgets/panels/banners.h"

#include <QClipboard>
#include <QMenuBar>
#include <QTreeWidget>

using namespace milliard;
using namespace milliard::test;

class TestWindow : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QStandardPaths::setTestModeEnabled(true);
        applyTheme(Theme::Light);
    }

    void barsOfTextOfferNoLogAxis() {
        SquareDriver driver;
        for (const std::string column : {"kind", "z"}) {
            driver.window.runner().replay({"histogram x " + column}, {});
            driver.settle();
            QCOMPARE(driver.window.registry()["view.log-x"]->isEnabled(), column == "z");
            QVERIFY(driver.window.registry()["view.log-y"]->isEnabled());
        }
    }

    void hintsShowOnAnySystemPalette() {
        const QPalette palette = paletteOf(Theme::System);
        QVERIFY(palette.isBrushSet(QPalette::Active, QPalette::PlaceholderText));
        QVERIFY(!palette.isBrushSet(QPalette::Active, QPalette::Text));
        QVERIFY(std::abs(palette.color(QPalette::PlaceholderText).lightnessF() - 0.5) < 0.1);
    }

    void virtualColumnsAreDefinedAndDropped() {
        SquareDriver driver;
        driver.window.registry()["table.new-column"]->trigger();
        driver.type(driver.named<QLineEdit>("The new column's name"), "r 2");
        driver.type(driver.named<QLineEdit>("The new column's expression"), "x^2 + y^2");
        const std::unique_ptr<QMimeData> column(columnMimeData("r 2"));
        const QPoint onYAxis(20, driver.frame(0).height() / 2);
        QDragEnterEvent enter(onYAxis, Qt::CopyAction, column.get(), Qt::LeftButton, {});
        QDropEvent drop(onYAxis, Qt::CopyAction, column.get(), Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driver.frame(0), &enter);
        QCoreApplication::sendEvent(&driver.frame(0), &drop);
        driver.settle();
        QVERIFY(driver.view(0).projection().viewport().y.contains(162));
        driver.exportTo("file.export-table", qt((driver.folder / "out.csv").string()));
        QVERIFY(driver.folder.bytesOf("out.csv").ends_with("99,9,9,18,common,162.0\n"));
    }

    void badInputIsExplainedInPlace() {
        SquareDriver driver;
        ExpressionEdit& box = *driver.frame(0).axisEdit(Direction::X);
        for (const auto& [text, cause] :
             {std::pair{"x + kindd", "the nearest is kind"}, {"sqrt(x", ")"}, {"kind", "text"}}) {
            driver.type(box, text);
            VERIFY_CONTAINS(box.error().toStdString(), cause);
            QCOMPARE(driver.view(0).status().shown, 100);
        }
        driver.folder.put("empty.fits", "");
        driver.folder.put("cut.vot", "<VOTABLE>\n\n<RESOURCE>");
        for (const auto& [name, cause] :
             {std::pair{"missing.csv", "No such file"}, {"empty.fits", "empty"}, {"cut.vot", "line 3"}}) {
            driver.window.files().open(qt((driver.folder / name).string()));
            driver.settle();
            VERIFY_CONTAINS(driver.named<Banner>("Notice").text().toStdString(), name);
            VERIFY_CONTAINS(driver.named<Banner>("Notice").text().toStdString(), cause);
        }
        QCOMPARE(driver.session.workspace().tables.size(), 1);
        QVERIFY(QApplication::activeModalWidget() == nullptr);
    }

    void anErrorsBubbleOutlivesTheClosingOfItsWindow() {
        SquareDriver driver;
        ExpressionEdit& box = *driver.frame(0).axisEdit(Direction::X);
        driver.type(box, "sqrt(x");
        const QPointer bubble = driver.window.findChildren<QLabel*>(Qt::FindDirectChildrenOnly).back();
        QCOMPARE(bubble->text(), box.error());
        QVERIFY(driver.window.close());
        QVERIFY(bubble && bubble->isHidden());
        QTRY_VERIFY(!bubble);
    }

    void closingATableShowsAnotherWithoutItsLayers() {
        SquareDriver driver;
        const std::string open = "open " + scriptWord((driver.folder / "square.csv").string()) + " bare";
        driver.window.runner().replay({open, "density x x y y", "layer line from 1 x x y z"}, {});
        driver.settle();
        QCOMPARE(driver.session.view()->layers.size(), 1);
        driver.session.setTable(driver.session.workspace().tables[0].id);
        driver.window.registry()["file.close"]->trigger();
        driver.settle();
        QVERIFY(driver.view(0).settings().layers.empty());
        QCOMPARE(driver.view(0).status().shown, 100);
    }

    void aFileOfSeveralTablesGetsAChooser() {
        const Folder folder;
        COMPARE_TEXT(folder.python(R"(
with h5py.File("two.h5", "w") as file:
    file["a/x"], file["b/y"] = [1.0], [1.0, 2.0]
)"),
                     "");
        WindowDriver driver;
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(qt((folder / "two.h5").string()))});
        QDragEnterEvent enter({300, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({300, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QCoreApplication::sendEvent(driver.window.windowHandle(), &enter);
        QCoreApplication::sendEvent(driver.window.windowHandle(), &drop);
        driver.settle();
        QCOMPARE(driver.named<QTreeWidget>("The file's tables").topLevelItemCount(), 2);
        qobject_cast<QDialog*>(QApplication::activeModalWidget())->accept();
        driver.settle();
        COMPARE_TEXT(driver.session.table()->title, "two#/b");
        QCOMPARE(driver.preferences.recentSources().size(), 1);
    }

    void viewsMaximiseDetachAndClose() {
        SquareDriver driver;
        driver.press(Qt::Key_M);
        QVERIFY(driver.frame(0).isVisible() && !driver.frame(1).isVisible());
        driver.press(Qt::Key_M);
        driver.press(QKeySequence("Ctrl+C"));
        QCOMPARE(QGuiApplication::clipboard()->image().size(), driver.view(0).size());
        for (const bool isDetached : {true, false}) {
            driver.window.registry()["view.detach"]->trigger();
            driver.settle();
            QCOMPARE(driver.frame(0).isWindow(), isDetached);
            QVERIFY(driver.frame(0).isVisible() && driver.frame(1).isVisible());
        }
        for (const char* id : {"view.close", "view.close", "view.add-density", "file.close", "edit.undo"}) {
            driver.window.registry()[id]->trigger();
            driver.settle();
        }
        QCOMPARE(driver.session.workspace().views.size(), 1);
        QCOMPARE(driver.view(0).status().shown, 100);
    }

    void everyKindOfViewIsMadeSavedAndReopened() {
        SquareDriver driver;
        for (const ViewKind* kind : kinds::all) {
            driver.window.registry()["view.add-" + qt(kind->name)]->trigger();
            driver.settle();
            QCOMPARE(driver.session.view()->kind, kind);
            const ViewStatus& status = driver.window.views().currentView()->status();
            QCOMPARE(status.shown + status.outside + status.null, 100);
        }
        const std::vector<ViewSettings> made = driver.session.workspace().views;
        const std::string file = scriptWord((driver.folder / "all.milliard").string());
        driver.window.runner().replay({"workspace save " + file, "view 2 close", "workspace open " + file + " force"},
                                      {});
        driver.settle();
        QVERIFY(std::ranges::equal(driver.session.workspace().views, made, {}, &ViewSettings::script,
                                   &ViewSettings::script));
    }

    void aNoticeCoversNoViewAndAnErrorGoesWithTheUsersNextEdit() {
        SquareDriver driver;
        const auto& notice = driver.named<Banner>("Notice");
        emit driver.session.failed("No");
        const ViewArea& views = driver.window.views();
        QVERIFY(notice.isVisible() && notice.y() >= views.mapTo(&driver.window, views.rect().bottomLeft()).y());
        // An edit that the user did not make, as when a job ends, must not hide it unseen.
        driver.window.runner().replay({"column twice = 2 * x"}, {});
        QCOMPARE(notice.text(), "No");
        driver.press(QKeySequence("Ctrl+2"));
        QVERIFY(notice.isHidden());
    }

    void showingAllRowsBringsBackWhatKeepingHid() {
        SquareDriver driver;
        driver.window.runner().replay({"select low x < 5", "select high y > 5", "keep low", "keep high", "keep all"},
                                      {});
        QVERIFY(std::ranges::all_of(driver.session.table()->selections, &NamedSelection::isVisible));
    }

    void theDetachedViewWithTheKeyboardIsTheCurrentOne() {
        SquareDriver driver;
        const ViewId detached = driver.view(1).settings().id;
        driver.window.views().toggleDetached(detached);
        driver.settle();
        driver.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&driver.window));
        driver.session.setView(driver.view(0).settings().id);
        driver.frame(1).activateWindow();
        QTRY_COMPARE(driver.session.view()->id, detached);
    }

    void unfinishedTypingDiesWithItsView() {
        for (const char* box : {"x limits, low", "The statistic's expression", "x axis"}) {
            for (const char* action : {"view.close", "file.close"}) {
                SquareDriver driver;
                auto& typedIn = driver.named<QLineEdit>(box);
                const Box other = driver.view(1).projection().viewport();
                typedIn.setFocus();
                typedIn.selectAll();
                QTest::keyClicks(&typedIn, "-7");
                for (const char* id : {action, "edit.undo"}) {
                    driver.window.registry()[id]->trigger();
                    driver.settle();
                }
                COMPARE_TEXT(driver.session.document().undoLabel(), "Open square");
                QVERIFY(driver.view(1).projection().viewport() == other);
            }
        }
    }

    void theMaximisedViewIsTheCurrentOne() {
        SquareDriver driver;
        driver.press(Qt::Key_M);
        driver.session.setView(driver.view(1).settings().id);
        QVERIFY(!driver.frame(0).isVisible() && driver.frame(1).isVisible());
    }

    void everyActionHasAMenuEntry() {
        const SquareDriver driver;
        QList<QAction*> listed;
        for (const QMenu* menu : driver.window.menuBar()->findChildren<QMenu*>()) {
            listed += menu->actions();
        }
        QStringList shortcuts;
        for (QAction* action : driver.window.actions()) {
            QVERIFY2(listed.contains(action), qPrintable(action->objectName()));
            QVERIFY(action->toolTip().contains(action->shortcut().toString(QKeySequence::NativeText)));
            shortcuts << (action->shortcut().isEmpty() ? action->objectName() : action->shortcut().toString());
        }
        QCOMPARE(shortcuts.removeDuplicates(), 0);
    }

    void eachLetterOfAMenuChoosesOneEntry() {
        const WindowDriver driver;
        for (const QMenu* menu : driver.window.findChildren<QMenu*>()) {
            QList<QKeySequence> letters;
            for (const QAction* action : menu->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                QVERIFY2(letter.isEmpty() || !letters.contains(letter), qPrintable(action->text()));
                letters << letter;
            }
        }
    }
};

QTEST_MAIN(TestWindow)
#include "tst_window.moc"
