#include "core/demo/demo.h"
#include "core/script/line.h"
#include "core/script/manual.h"
#include "core/script/text_file.h"
#include "core/script/workspace_file.h"
#include "tests/support/check.h"
#include "tests/support/script_desk.h"
#include "tests/support/tables.h"

#include <fmt/format.h>

using namespace milliard;
using namespace milliard::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view fiveStars = "id,ra,dec,x,kind\n"
                                       "4295806720123456789,359.9,0,0,a\n"
                                       "4295806720123456790,0.1,0,1,b\n"
                                       "3,180,0,,a\n"
                                       "4,10,89.9999,3,\n"
                                       "5,,5,,b\n";

struct SmallFolder : Folder {
    SmallFolder() { put("t.csv", fiveStars); }
};

void doVariedWork(const Folder& folder, ScriptDesk& desk) {
    for (const auto& [name, seed] : {std::pair("stars.fits", 1U), {"others.hdf5", 2U}}) {
        writeTable(*makeDemo({.rows = 3000, .seed = seed}, desk.executor), folder / name, IfExists::Refuse,
                   desk.executor);
    }
    desk.run(script::readTextFile(qgetenv("MILLIARD_SOURCE_DIR").toStdString() + "/tests/core/script/varied_work.mil"));
}

} // namespace

class TestScripts : public QObject {
    Q_OBJECT

private slots:
    void aScriptReproducesEveryStepOfVariedWork() {
        const Folder folder;
        ScriptDesk first(folder);
        doVariedWork(folder, first);
        QCOMPARE(first.document.workspace().tables.size(), 7U);
        for (std::size_t step = first.document.presentStep(); step > 3; step -= 3) {
            first.document.stepTo(step);
            first.run("script save work.mil force");
            ScriptDesk second(folder);
            second.run(folder.bytesOf("work.mil"));
            COMPARE_TEXT(second.state(), first.state());
        }
    }

    void aWorkspaceReproducesVariedWorkInAnotherFolder() {
        const Folder folder;
        ScriptDesk first(folder);
        doVariedWork(folder, first);
        first.run("workspace save work.milliard");
        const std::string state = first.state();

        const Folder elsewhere;
        elsewhere.run("cp", {"-p", QString::fromStdString(folder / "stars.fits"),
                             QString::fromStdString(folder / "others.hdf5"),
                             QString::fromStdString(folder / "work.milliard"), "."});
        fs::remove(folder / "stars.fits");
        ScriptDesk second(elsewhere);
        second.run("workspace open work.milliard");
        COMPARE_TEXT(second.warnings, "");
        COMPARE_TEXT(second.state(), state);
        QCOMPARE(second.document.script(), first.document.script());
        QVERIFY(second.document.hasUnsavedEdits());
        second.run("workspace save again.milliard");
        COMPARE_TEXT(elsewhere.bytesOf("again.milliard"), elsewhere.bytesOf("work.milliard"));
    }

    void aWorkspaceSaysWhatHasChangedAndKeepsTheRest() {
        const SmallFolder folder;
        folder.put("u.csv", "id\n3\n");
        ScriptDesk desk(folder);
        desk.run(
            "open u.csv\nopen t.csv\ncolumn y = 2 * x\nselect south dec < 1\njoin u on id\nworkspace save w.milliard");
        fs::remove(folder / "u.csv");
        folder.put("t.csv", "id,ra,dec\n1,2,0\n2,3,4\n");
        desk.run("workspace open w.milliard");
        for (const char* part :
             {"t.csv has changed", "the table u was left out", "the table t × u was left out", "y of t was left out"}) {
            VERIFY_CONTAINS(desk.warnings, part);
        }
        COMPARE_TEXT(desk.values("t", "south"), "true false");
    }

    void aDamagedWorkspaceIsRefusedOrMended() {
        const SmallFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv\nunlock\ncell 0 x 7\nselect s x > 1\nmatch t radius 1deg\nworkspace save w.milliard");
        const std::string saved = folder.bytesOf("w.milliard");
        const auto opening = [&](const std::string& text) {
            folder.put("bad.milliard", text);
            return errorOf([&] { desk.run("workspace open bad.milliard force"); });
        };
        const std::string before = desk.state();
        VERIFY_CONTAINS(opening(saved.substr(0, saved.size() / 2)), "damaged");
        VERIFY_CONTAINS(opening("[1]"), "no workspace");
        VERIFY_CONTAINS(
            opening(QString::fromStdString(saved).replace("\"version\": 1", "\"version\": 2").toStdString()),
            "newer Milliard");
        COMPARE_TEXT(desk.state(), before);
        // Whatever opens with a number out of place can be shown.
        for (std::size_t place = saved.find(": "); place != std::string::npos; place = saved.find(": ", place + 1)) {
            if (std::isdigit(saved[place + 2]) != 0) {
                opening(saved.substr(0, place + 2) + "9" + saved.substr(place + 2));
                QVERIFY(!desk.state().empty() || desk.warnings.find("left out") != std::string::npos);
            }
        }
    }

    void aCrashAroundASaveNeitherLosesNorRepeatsAnEdit() {
        for (const bool isFileReplaced : {false, true}) {
            const SmallFolder folder;
            ScriptDesk desk(folder);
            desk.stage.beforeSave = [&] {
                script::saveWorkspace(desk.document, {}, folder / "recovery.milliard");
                if (!isFileReplaced) {
                    throw Error("crash");
                }
            };
            errorOf([&] { desk.run("open t.csv\nunlock\nset x x+1\nappend\ncell 5 x 9\nsave"); });
            QCOMPARE(folder.bytesOf("t.csv") != fiveStars, isFileReplaced);
            ScriptDesk next(folder);
            next.run("workspace open recovery.milliard");
            COMPARE_TEXT(next.warnings, "");
            COMPARE_TEXT(next.values("t", "x"), "1 2 null 4 null 9");
            QCOMPARE(next.document.hasUnsavedEdits(), !isFileReplaced);
        }
    }

    void anOlderWorkspaceDoesNotRepeatEditsThatWereSavedSince() {
        const SmallFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv\nunlock\nset x x+1\nappend\ncell 5 x 9\nworkspace save w.milliard\nsave");
        desk.run("workspace open w.milliard");
        COMPARE_TEXT(desk.values("t", "x"), "1 2 null 4 null 9");
        VERIFY_CONTAINS(desk.warnings, "may hold that already");
    }

    void closingATableTellsOfItsUnsavedEdits() {
        const SmallFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv\nunlock\ncell 0 x 9\nclose");
        VERIFY_CONTAINS(desk.warnings, "were not saved");
    }

    void aColumnsDefinitionNeedsNoBlanks() {
        const SmallFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv\ncolumn a=x*2\ncolumn b =x + 1\ncolumn c= x=1\ncolumn d x=3");
        COMPARE_TEXT(desk.values("t", "a + b + c + d"), "1 5 null 11 null");
    }

    void aWorkspaceHoldsEditsMadeOrUndoneAfterASave() {
        for (const auto& [lines, expected] : {std::pair("set x x*2", "2 4 null 8 null"), {"undo", "0 1 null 3 null"}}) {
            const SmallFolder folder;
            ScriptDesk desk(folder);
            desk.run(fmt::format("open t.csv\nunlock\nset x x+1\nsave\n{}\nworkspace save w.milliard", lines));
            COMPARE_TEXT(desk.values("t", "x"), expected);
            ScriptDesk next(folder);
            next.run("workspace open w.milliard");
            // What the file no longer holds cannot come back, and that is said.
            QVERIFY(next.values("t", "x") == expected ||
                    next.warnings.find("before some edits were saved") != std::string::npos);
            QCOMPARE(next.warnings.empty(), std::string_view(lines) != "undo");
        }
    }

    void theCutFlowAccountsForEveryRow() {
        const SmallFolder folder;
        ScriptDesk desk(folder);
        VERIFY_CONTAINS(desk.run("open t.csv\nselect a x >= 1\nrefine a b kind = 'b'\ncuts a"),
                        "a 5 1 2 2 40% x >= 1\nb 2 0 1 1 50%");
        VERIFY_CONTAINS(desk.run("cut a off\ncuts b"), "a 5 0 0 5 100% off: x >= 1\nb 5 2 1 2 40%");
        COMPARE_TEXT(desk.values("t", "b"), "false true false false true");
    }

    void statisticsFitsAndOutliersOfKnownNumbers() {
        const Folder folder;
        folder.put("t.csv", "x,y\n2,5\n1,3\n3,7\n5,11\n6,13\n100,\n");
        ScriptDesk desk(folder);
        const std::string printed =
            desk.run("open t.csv\noutliers far x\nselect rest not far\nstats x, y of rest\nfit x x y y");
        COMPARE_TEXT(desk.values("t", "far"), "false false false false false true");
        VERIFY_CONTAINS(printed, "x rest 5 0 1 6 3.4 1.854724 3 2 2 5\n");
        VERIFY_CONTAINS(printed, "y all 5 1 3 13 7.8 3.709447 7 4 5 11\n");
        VERIFY_CONTAINS(printed, "all 5 1 ");
        VERIFY_CONTAINS(printed, ") + (2 ± ");
    }

    void rankingsArePrinted() {
        const Folder folder;
        std::string rows = "n,late,even\n";
        for (int n = 0; n < 400; ++n) {
            rows += fmt::format("{},{},{}\n", n, n < 100 ? "" : "yes", n % 2 == 0);
        }
        folder.put("t.csv", rows);
        ScriptDesk desk(folder);
        const std::string special = desk.run("open t.csv\nselect s n < 100\nspecial s");
        VERIFY_CONTAINS(special, "100 rows against the other 300.");
        VERIFY_CONTAINS(special, "even 0% 50% true 50% true");
        QVERIFY(special.find("late 9") < special.find("even 0%"));
        const std::string planes = desk.run("planes of s among n, abs(n - 50), -n top 1");
        VERIFY_CONTAINS(planes, "3 pairs of 3 columns, on all 100 rows.");
        VERIFY_CONTAINS(planes, "-1.000 100 near copies");
        VERIFY_CONTAINS(errorOf([&] { desk.run("special nothing"); }), "no selection");
    }

    void conesMatchesAndFlowingSelections() {
        const SmallFolder folder;
        folder.put("u.csv", "name,RAJ2000,DEJ2000\npole,190,89.9999\nseam,-0.1,0.0001\nlone,90,0\n");
        ScriptDesk desk(folder);
        desk.run("open u.csv\nopen t.csv\ncone c 0 0 0.5deg\nmatch u radius 1arcsec named m");
        COMPARE_TEXT(desk.values("t", "c"), "true true false false false");
        COMPARE_TEXT(desk.values("m", "name"), "seam pole");
        COMPARE_TEXT(desk.values("m", "round(separation * 100)"), "36 72");
        VERIFY_CONTAINS(desk.warnings, "1 row of the first table had no position");
        COMPARE_TEXT(desk.values("u", "`t.c`"), "false true false");
        desk.run("table t select c dec > 80");
        COMPARE_TEXT(desk.values("u", "`t.c`"), "true false false");
        COMPARE_TEXT(desk.values("m", "`t.c`"), "false true");
        VERIFY_CONTAINS(errorOf([&] { desk.run("table u select mine `t.c`\ntable m close"); }), "still uses");
        desk.run("table t rename c north\ntitle mine");
        COMPARE_TEXT(desk.values("u", "mine and `mine.north`"), "true false false");
    }

    void scriptsAreReadAsEditorsSaveThem() {
        const SmallFolder folder;
        const QString text = "# é\nOPEN t.csv  # a remark\n\n\tcolumn  μ = x + 1 \nlist";
        const std::u16string wide = (QChar::ByteOrderMark + text).toStdU16String();
        for (const std::string& bytes :
             {text.toStdString(), "\xEF\xBB\xBF" + QString(text).replace("\n", "\r\n").toStdString(),
              std::string(reinterpret_cast<const char*>(wide.data()), 2 * wide.size())}) {
            ScriptDesk desk(folder);
            VERIFY_CONTAINS(desk.run(bytes), "table 1 t: 5 rows");
            COMPARE_TEXT(desk.values("t", "μ"), "1 2 null 4 null");
        }
    }

    void aRefusedLineSaysWhyAndChangesNothing() {
        const SmallFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv");
        const std::string before = desk.state();
        for (const auto& [line, cause] : {std::pair("selct s x > 1", "the nearest is 'select'"),
                                          {"cell 0 x 1", "read-only"},
                                          {"sort by nope", "nope"},
                                          {"outliers o x beyond -1", "negative"},
                                          {"stats x + 1", "double quotes"},
                                          {"title \"a", "not closed"},
                                          {"match t radius 1", "with its unit"},
                                          {"table 9 copy", "no table 9"},
                                          {"export t.csv", "force"},
                                          {"version 2", "newer Milliard"},
                                          {"top -1 by x", "from 0"},
                                          {"copy of s", "no selection"},
                                          {"cone c 0 95 1deg", "declination"},
                                          {"join t on id = kind", "text"},
                                          {"look at 10 95", "no position"},
                                          {"density x id y id limits 2 1", "low limit"},
                                          {"format kind error kind", "text"}}) {
            VERIFY_CONTAINS(errorOf([&, line = line] { desk.run(line); }), cause);
        }
        COMPARE_TEXT(desk.state(), before);
    }

    void theManualHasEveryVerb() {
        for (const script::Verb& verb : script::allVerbs()) {
            VERIFY_CONTAINS(script::helpOn(verb.name), verb.name);
        }
        VERIFY_CONTAINS(script::helpOn("separation"), "ra1");
    }
};

QTEST_GUILESS_MAIN(TestScripts)
#include "tst_scripts.moc"
