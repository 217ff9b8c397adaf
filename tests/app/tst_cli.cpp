#include "core/base/text.h"
#include "tests/support/check.h"
#include "tests/support/files.h"

#include <QImage>
#include <QProcess>

#include <csignal>
#include <fstream>

using namespace milliard;
using namespace milliard::test;

namespace {

struct Outcome {
    int status;
    std::string output;
    std::string errors;
};

void startIn(const Folder& folder, QProcess& process, const QString& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(folder / ""));
    process.start(qEnvironmentVariable("MILLIARD_PROGRAM"), QProcess::splitCommand(arguments));
}

/// Without a display.
Outcome runIn(const Folder& folder, const QString& arguments) {
    QProcess process;
    startIn(folder, process, arguments);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

/// Of `aggregate --json`: its lines, each up to the plan.
std::string resultsIn(std::string_view output) {
    std::string results;
    while (!output.empty()) {
        const std::string_view line = takeUntil(output, '\n');
        results += std::string(line.substr(0, line.find(",\"plan\""))) + "\n";
    }
    return results;
}

std::string nextLineOf(QProcess& process) {
    while (!process.canReadLine() && process.waitForReadyRead(60'000)) {
    }
    return process.readLine().toStdString();
}

constexpr std::string_view smallTable = "id,B,V,B-V,flag\n"
                                        "4295806720123456789,1,0.5,9,true\n"
                                        "4295806720123456790,3,,8,false\n"
                                        "7,5,1.5,7,true\n";

} // namespace

class TestCli : public QObject {
    Q_OBJECT

private slots:
    void infoAndStatsKeepTheirJson() {
        const Folder folder;
        folder.put("t.csv", smallTable);
        VERIFY_CONTAINS(
            runIn(folder, "info t.csv --json").output,
            R"({"tables":[{"name":"t","rows":3,"description":"","columns":[{"name":"id","type":"int64","unit":"","ucd":"","description":""},)");
        COMPARE_TEXT(runIn(folder, "stats t.csv V B-V flag --where \"B < 5\" --json").output,
                     R"({"rows":2,"columns":[{"name":"V","count":1,"min":0.5,"max":0.5,"mean":0.5,"std":0.0},)"
                     R"({"name":"B-V","count":1,"min":0.5,"max":0.5,"mean":0.5,"std":0.0},)"
                     R"({"name":"flag","count":2,"min":0,"max":1,"mean":0.5,"std":0.5}]})"
                     "\n");
        VERIFY_CONTAINS(runIn(folder, "stats t.csv --json").output, R"("min":7,"max":4295806720123456790,)");
        VERIFY_CONTAINS(runIn(folder, "stats t.csv V --where false --json").output,
                        R"("count":0,"min":null,"max":null,"mean":null,"std":null)");
    }

    void aggregateKeepsItsJson() {
        const Folder folder;
        folder.put("t.csv", smallTable);
        const Outcome outcome = runIn(
            folder,
            R"x(aggregate t.csv --by flag --by "V > 1,flag" --stat count --stat sum(id) --where "B-V != 0 or B = 3" --memory 1K --json)x");
        COMPARE_TEXT(
            resultsIn(outcome.output),
            R"x({"results":[{"by":["flag"],"columns":["flag","count","sum(id)"],"rows":[[false,1,4295806720123456790],[true,2,4295806720123456796]]},)x"
            R"x({"by":["V > 1","flag"],"columns":["V > 1","flag","count","sum(id)"],"rows":[[false,true,1,4295806720123456789],[true,true,1,7],[null,false,1,4295806720123456790]]}])x"
            "\n");
        VERIFY_CONTAINS(runIn(folder, "aggregate t.csv --by B --by V --no-phantoms --json").output,
                        R"("probes":6,"evictions":6)");
        VERIFY_CONTAINS(runIn(folder, "aggregate t.csv --by B --by V --no-phantoms --explain").output, "└─ V ");
        VERIFY_CONTAINS(runIn(folder, "aggregate t.csv --by flog").errors, "flag");
        QCOMPARE(runIn(folder, "aggregate t.csv --by B --memory lots").status, 2);
        QCOMPARE(runIn(folder, "aggregate t.csv").status, 2);
    }

    void noRowOfAFileIsLate() {
        const Folder folder;
        folder.put("t.csv", "t,k\n1,a\n2,a\n1,b\n,c\n1,a\n");
        const Outcome outcome = runIn(folder, "aggregate t.csv --by k --window t --json");
        COMPARE_TEXT(resultsIn(outcome.output),
                     R"({"results":[{"by":["k"],"columns":["window","k","count"],"rows":[[1,"a",2],[1,"b",1]]}])"
                     "\n"
                     R"({"results":[{"by":["k"],"columns":["window","k","count"],"rows":[[2,"a",1]]}])"
                     "\n");
        VERIFY_CONTAINS(outcome.errors, "1 row was left out because the window is null");
    }

    void aStreamGivesEachWindowAsItEnds() {
        const Folder folder;
        QProcess process;
        startIn(folder, process, "aggregate - --by k --stat sum(x) --window floor(t/60) --json");
        process.write("t,k,x\n1,a,1\n2,a,oops\n3,a,2\nnonsense\n61,b,4\n62,b,1");
        const std::string first = nextLineOf(process);
        VERIFY_CONTAINS(first, R"("rows":[[0.0,"a",3]])");
        VERIFY_CONTAINS(first, R"("late":0,"windowless":0,"malformed":2)");

        process.write("0\n59,a,100\n63.5,b,0.5");
        process.closeWriteChannel();
        const std::string second = nextLineOf(process);
        VERIFY_CONTAINS(second, R"("rows":[[1.0,"b",14.5]])");
        VERIFY_CONTAINS(second, R"("late":1,"windowless":0,"malformed":0)");
        process.waitForFinished(-1);
        QCOMPARE(process.exitCode(), 0);
        const std::string errors = process.readAllStandardError().toStdString();
        VERIFY_CONTAINS(errors, "standard input, line 3: column 'x' holds 'oops'");
        VERIFY_CONTAINS(errors, "2 malformed rows were left out");
        VERIFY_CONTAINS(errors, "1 late row was left out");
    }

    void aColumnOfAStreamThatStartsEmptyTakesTheTypeThatItsUseNeeds() {
        const Folder folder;
        QProcess process;
        startIn(folder, process, "aggregate - --by (band='r')&(flux>1) --window t --json");
        process.write("t,band,flux\n1,,\n2,,\n");
        VERIFY_CONTAINS(nextLineOf(process), R"("rows":[[1,null,1]])");
        process.write("2,r,2\n2,g,2\n");
        process.closeWriteChannel();
        VERIFY_CONTAINS(nextLineOf(process), R"("rows":[[2,false,1],[2,true,1],[2,null,1]])");
    }

    void aFollowedFileMustOnlyGrow() {
        const Folder folder;
        const auto follow = [&](const std::function<void(QProcess&)>& end) {
            folder.put("t.csv", "t,k\n1,a\n2,a\n2,b");
            QProcess process;
            startIn(folder, process, "aggregate t.csv --follow --by k --window t --json");
            std::string text = nextLineOf(process);
            std::ofstream(folder / "t.csv", std::ios::app) << "c\n3,a\n";
            text += nextLineOf(process);
            end(process);
            process.waitForFinished(60'000);
            return text + process.readAllStandardOutput().toStdString() + process.readAllStandardError().toStdString();
        };
        VERIFY_CONTAINS(follow([](QProcess& process) { ::kill(static_cast<pid_t>(process.processId()), SIGINT); }),
                        R"("rows":[[2,"a",1],[2,"bc",1]])");
        VERIFY_CONTAINS(follow([](QProcess& process) { ::kill(static_cast<pid_t>(process.processId()), SIGINT); }),
                        R"("rows":[[3,"a",1]])");
        VERIFY_CONTAINS(follow([&](QProcess&) { std::filesystem::resize_file(folder / "t.csv", 4); }),
                        "t.csv was truncated");
        VERIFY_CONTAINS(follow([&](QProcess&) { std::fstream(folder / "t.csv") << "t,k\n7,z\n"
                                                                               << std::flush; }),
                        "t.csv was overwritten");
        VERIFY_CONTAINS(follow([&](QProcess&) {
                            folder.put("new.csv", "t,k\n");
                            std::filesystem::rename(folder / "new.csv", folder / "t.csv");
                        }),
                        "t.csv was replaced");
    }

    void aStrayRightAscensionLeavesTheOthersInHours() {
        const Folder folder;
        const std::string usual = "RA\n" + QByteArray("12:00:00\n").repeated(10).toStdString();
        folder.put("hours.csv", usual + "25:00:00\n");
        folder.put("degrees.csv", usual + "25:00:00\n200:00:00\n");
        COMPARE_TEXT(runIn(folder, "convert hours.csv - --column RA_deg --limit 1").output, "RA_deg\n180.0\n");
        COMPARE_TEXT(runIn(folder, "convert degrees.csv - --column RA_deg --limit 1").output, "RA_deg\n12.0\n");
    }

    void textTakesOptionsAndCoordinatesGetDegrees() {
        const Folder folder;
        folder.put("t.csv", "skip me\nid!RA!Dec!UT\n12!12:00:00!-00 30 00!01:00:00\n");
        const QString options = " --separator ! --header-row 2 --type id=string";
        VERIFY_CONTAINS(
            runIn(folder, "info t.csv --json" + options).output,
            R"json({"name":"Dec_deg","type":"float64","unit":"deg","ucd":"","description":"dms(Dec)","virtual":true}])json");
        COMPARE_TEXT(runIn(folder, "convert t.csv - --column id --column RA_deg --column Dec_deg" + options).output,
                     "id,RA_deg,Dec_deg\n12,180.0,-0.5\n");
        QCOMPARE(runIn(folder, "convert t.csv out.vot --where \"Dec_deg < 0\"" + options).status, 0);
        VERIFY_CONTAINS(
            runIn(folder, "info out.vot --json").output,
            R"(t.csv#?separator=%21&header-row=2&type=id=string","comment":""},{"key":"selection","value":"dms(Dec) < 0")");
        QCOMPARE(runIn(folder, "info t.csv --type id=huge").status, 2);
    }

    void aKilledWriteLeavesTheOldFile() {
        const Folder folder;
        folder.put("out.vot", "old");
        QProcess process;
        startIn(folder, process, "demo out.vot --rows 1e8 --force");
        QTRY_VERIFY_WITH_TIMEOUT(folder.listing() != "out.vot", 60'000);
        process.kill();
        process.waitForFinished(-1);
        COMPARE_TEXT(folder.bytesOf("out.vot"), "old");
    }

    void binAgreesWithNumpy() {
        const Folder folder;
        QCOMPARE(runIn(folder, "demo d.fits --rows 5e4 --columns l,b,parallax,bp_rp --seed 3").status, 0);
        const QString grid =
            "bin d.fits --axis l:10:350:7 --axis b:-30:30.1:5 --axis parallax:-0.1:2:3 --where \"l > 20\" --json ";
        folder.put("count.json", runIn(folder, grid + "--threads 1 --repeat 2 -o cells.h5").output);
        folder.put("mean.json", runIn(folder, grid + "--stat mean(bp_rp)").output);
        COMPARE_TEXT(folder.python(R"(
import json
rows = fits.getdata("d.fits")
rows = rows[rows["l"] > 20]
def grid(rows, weights=None):
    places = np.array([rows["l"], rows["b"], rows["parallax"]], float).T
    return np.histogramdd(places, (7, 5, 3), [(10, 350), (-30, 30.1), (-0.1, 2)], weights=weights)[0].ravel()
null = np.isnan(rows["parallax"])
count, mean = (json.load(open(name)) for name in ("count.json", "mean.json"))
assert count["shape"] == [7, 5, 3] and len(count["seconds"]) == 2
assert count["values"] == list(grid(rows[~null])) == list(h5py.File("cells.h5")["table/columns/count/data"])
assert count["null"] == null.sum() > 0 and count["inside"] == sum(count["values"])
assert count["inside"] + count["outside"] + count["null"] == len(rows)
rows = rows[~null & ~np.isnan(rows["bp_rp"])]
with np.errstate(invalid="ignore"):
    np.testing.assert_allclose(np.array(mean["values"], float), grid(rows, rows["bp_rp"]) / grid(rows), 1e-12)
print("agreed", end="")
)"),
                     "agreed");
    }

    void convertChoosesColumnsAndRows() {
        const Folder folder;
        folder.put("t.csv", smallTable);
        COMPARE_TEXT(
            runIn(folder, "convert --column B-V --column d=B-V t.csv - --where \"id = 4295806720123456789\"").output,
            "B-V,d\n9,0.5\n");
        QCOMPARE(runIn(folder, "convert t.csv t.hdf5 --limit 2").status, 0);
        VERIFY_CONTAINS(runIn(folder, "convert t.csv t.hdf5").errors, "--force");
        COMPARE_TEXT(runIn(folder, "convert t.hdf5 - --column id").output,
                     "id\n4295806720123456789\n4295806720123456790\n");
        QCOMPARE(runIn(folder, "convert t.csv t.hdf5 --force").status, 0);
        COMPARE_TEXT(runIn(folder, "bin t.hdf5 --axis B:0:6:3 --stat max(id) -o -").output.substr(0, 42),
                     "B_low,B_high,max\n0.0,2.0,42958067201234567");
    }

    void sortsJoinsAndMatchesKeepTheirSpellings() {
        const Folder folder;
        folder.put("a.csv", "key,ra,dec,x\na,359.9999,0,2\n,20,0,1\nb,30,0,3\nc,,0,5\nd,50,0,6\n");
        folder.put("b.csv", "name,lon,lat,x\na,0.0001,0,2.25\n,30,0.0005,9\n");
        const auto rows = [&](const QString& arguments) { return runIn(folder, arguments).output; };
        VERIFY_CONTAINS(rows("stats a.csv x --quantiles 0.5,0.9 --json"), R"("quantiles":[3,5.6])");
        COMPARE_TEXT(rows("convert a.csv - --column x --sort -x --descending --limit 2"), "x\n1\n2\n");
        COMPARE_TEXT(rows("join a.csv b.csv - --on key=name"),
                     "key,ra,dec,x_1,name,lon,lat,x_2\na,359.9999,0,2,a,0.0001,0.0,2.25\n");
        VERIFY_CONTAINS(rows("join a.csv b.csv j.fits --on x --tolerance 0.75 --keep outer --json"), R"("rows":6)");
        const Outcome match =
            runIn(folder, "match a.csv b.csv m.fits --radius 1arcsec --right lon,lat --find best --keep right");
        VERIFY_CONTAINS(match.errors, "1 row of the first table had no position");
        COMPARE_TEXT(rows("convert m.fits - --column x_1 --column s=round(separation*100)"), "x_1,s\n2,72.0\n\"\",\n");
        QCOMPARE(runIn(folder, "match a.csv b.csv - --radius 1").status, 2);
    }

    void aScriptDrawsAndExportsWithoutADisplay() {
        const Folder folder;
        folder.put("t.csv", smallTable);
        folder.put("s.mil", "open t.csv\nselect s B > 2\ndensity x B y V fit 1\nfigure f.png size 400x300\nexport "
                            "s.csv of s columns id\nlist\n");
        const Outcome first = runIn(folder, "run s.mil --json");
        COMPARE_TEXT(first.errors, "");
        VERIFY_CONTAINS(first.output, "t: 3 rows");
        QCOMPARE(QImage(QString::fromStdString(folder / "f.png")).size(), QSize(400, 300));
        COMPARE_TEXT(folder.bytesOf("s.csv"), "id\n4295806720123456790\n7\n");
        const Outcome second = runIn(folder, "run s.mil");
        QCOMPARE(second.status, 1);
        VERIFY_CONTAINS(second.errors, "s.mil, line 4: f.png exists");
        QCOMPARE(runIn(folder, "run s.mil --force").status, 0);
    }

    void picturesNeedNoDisplay() {
        const Folder folder;
        QCOMPARE(runIn(folder, "demo d.h5 --rows 2e4").status, 0);
        const Outcome plot =
            runIn(folder, "plot d.h5 -x l -y b --select \"g_mag < 15\" --size 640x400 -o p.png --json");
        COMPARE_TEXT(plot.errors, "");
        VERIFY_CONTAINS(plot.output, R"("inside":20000,"outside":0,"null":0)");
        QCOMPARE(QImage(QString::fromStdString(folder / "p.png")).size(), QSize(640, 400));
        QCOMPARE(runIn(folder, "d.h5 --screenshot w.png").status, 0);
        QVERIFY(!QImage(QString::fromStdString(folder / "w.png")).isNull());
        VERIFY_CONTAINS(runIn(folder, "bench scan d.h5 -x l -y b --json").output, R"({"rows":20000,"scan_ms":)");
    }

    void theBenchesKeepTheirJson() {
        const Folder folder;
        QCOMPARE(runIn(folder, "demo d.h5 --rows 5e6 --float32 --columns l,b,g_mag").status, 0);
        folder.put("flight.json", runIn(folder, "bench flight d.h5 -x l -y b --repeat 1 --json").output);
        folder.put("lasso.json",
                   runIn(folder, "bench lasso d.h5 -x l -y b --linked g_mag --linked min(l,b),g_mag --repeat 1 --json")
                       .output);
        COMPARE_TEXT(folder.python(R"(
import json
flight, lasso = json.load(open("flight.json")), json.load(open("lasso.json"))
l, b = (h5py.File("d.h5")[f"table/columns/{name}/data"][:].astype(float) for name in "lb")
def inside(step):
    (left, right, _), (bottom, top, _) = step["axes"]
    return ((l >= left) & (l < right) & (b >= bottom) & (b < top)).sum()
print(all(step["inside"] == inside(step) for step in flight["flight"][::4]),
      flight["steps"] >= 200 and 2 * flight["step_ms"]["mostly_uncached"] >= flight["steps"],
      7 < flight["index_bytes"] / flight["rows"] < 9,
      {"scan_ms", "read_ms", "first_picture_ms", "index_ms", "index_write_ms"} <= set(flight),
      {"median", "p95", "max"} <= set(flight["step_ms"]),
      np.allclose([case["fraction"] for case in lasso["cases"]], [0.005, 0.02, 0.2], rtol=0.1),
      sorted(lasso["cases"][0]), end="")
)"),
                     "True True True True True True ['exact_ms', 'fraction', 'preview_ms']");
    }

    void faultsNameTheirCause_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("info nothing.fits") << 1 << "nothing.fits";
        QTest::newRow("stats t.csv \"B + flg\"") << 1 << "(the nearest is flag), at character 5";
        QTest::newRow("stats t.csv --where 'B'") << 1 << "a condition is needed";
        QTest::newRow("bin t.csv --axis B:0:1:1e6 --axis V:0:1:1e6") << 1 << "at most";
        QTest::newRow("bin t.csv --axis B:1:0:5") << 1 << "lower limit";
        QTest::newRow("bin t.csv --axis B:0:1:5 --stat mode(V)") << 1 << "must be one of";
        QTest::newRow("convert t.csv t.xyz") << 1 << "t.xyz";
        QTest::newRow("plot t.csv -x B -o t.jpg") << 1 << ".png";
        QTest::newRow("demo d.h5 --columns nothing") << 1 << "no column";
        QTest::newRow("t.csv") << 1 << "no display";
        QTest::newRow("bin t.csv --axis B:0:1") << 2 << "EXPR:LO:HI:N";
        QTest::newRow("bin t.csv") << 2 << "--axis";
        QTest::newRow("demo d.h5 --rows 1.5") << 2 << "whole number";
        QTest::newRow("plot t.csv -x B -o t.png --size 99999x300") << 2 << "WxH";
    }

    void faultsNameTheirCause() {
        QFETCH(int, status);
        QFETCH(QString, cause);
        const Folder folder;
        folder.put("t.csv", smallTable);
        const Outcome outcome = runIn(folder, QTest::currentDataTag());
        QCOMPARE(outcome.status, status);
        QVERIFY(outcome.errors.starts_with("milliard: "));
        VERIFY_CONTAINS(outcome.errors, cause.toStdString());
        COMPARE_TEXT(outcome.output + folder.listing(), "t.csv");
    }

    void anInterruptLeavesNoFile() {
        const Folder folder;
        QProcess process;
        startIn(folder, process, "demo big.csv --rows 1e9");
        QTRY_VERIFY_WITH_TIMEOUT(!folder.listing().empty(), 60'000);
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), SIGINT);
        COMPARE_TEXT(folder.listing(), "");
    }

    void queryPrintsWritesExplainsAndChecks() {
        const Folder folder;
        folder.put("t.csv", "id,k\n4295806720123456789,a\n2,\n");
        COMPARE_TEXT(runIn(folder, "query \"SELECT * FROM t ORDER BY id\" --table t.csv").output,
                     "id,k\n2,\n4295806720123456789,a\n");
        COMPARE_TEXT(
            runIn(folder, "query \"-- all\nSELECT id, k, POINT(1, 2) p FROM g.s\" --table g.s=t.csv --json").output,
            "{\"columns\":[\"id\",\"k\",\"p\"],\"rows\":[[4295806720123456789,\"a\",[1.0,2.0]],[2,null,[1.0,2.0]]]}\n");
        COMPARE_TEXT(runIn(folder, "query \"SELECT TOP 1 k FROM t\" --table t.csv -o o.fits").output,
                     "wrote 1 rows to o.fits\n");
        COMPARE_TEXT(runIn(folder, "query \"SELECT COUNT(*) FROM t WHERE id > 2\" --table t.csv --explain").output,
                     "step 1: sum up t (where id > 2), giving count\nresult: step 1\n");

        QCOMPARE(runIn(folder, "query \"SELECT own(x) FROM nowhere\" --check --udf OWN").status, 0);
        const Outcome unknown = runIn(folder, "query \"SELECT\n own(x) FROM nowhere\" --check");
        QCOMPARE(unknown.status, 1);
        VERIFY_CONTAINS(unknown.errors, "milliard: line 2, character 2 of the query: ADQL has no function own");
        VERIFY_CONTAINS(runIn(folder, "query \"SELECT own(id) FROM t\" --table t.csv --udf own").errors,
                        "cannot run the archive's own function own");
    }
};

QTEST_GUILESS_MAIN(TestCli)
#include "tst_cli.moc"
