#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/engine/local_snapshot.h"
#include "core/engine/queried_rows.h"
#include "core/query/adql.h"
#include "core/query/completion.h"
#include "core/query/dialects/dialects.h"
#include "core/script/text_file.h"
#include "core/sky/sphere.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/script_desk.h"
#include "tests/support/workbench.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <fmt/ranges.h>

using namespace milliard;
using namespace milliard::test;

namespace {

const std::string sourceFolder = qEnvironmentVariable("MILLIARD_SOURCE_DIR").toStdString();

std::vector<TableState> smallTables() {
    const std::vector<std::int64_t> days{18262, 18263, 18264, 18265, 0};
    const std::vector<std::uint8_t> flags{1, 0, 0, 1, 0};
    const std::vector<std::uint8_t> lastIsNull{0, 0, 0, 0, 1};
    const std::vector<double> twos(5, 2);
    TableBuilder stars;
    stars.add<std::int64_t>("id", {4295806720123456789, 4295806720123456790, 3, 4, 5})
        .add<double>("ra", {359.9, 0.1, 180, 10, nullNumber})
        .add<double>("dec", {0, 0, 0, 89.9999, 5})
        .add<std::int64_t>("x", {0, 1, 0, 3, 0}, {0, 0, 1, 0, 1})
        .add<std::string_view>("kind", {"a", "b", "a", "", "b"}, {0, 0, 0, 1, 0})
        .add<float>("mag", {9.5F, 12.3F, 13, 14, 15})
        .add<double>("B-V", {0, 0, 0.5, 0, 0})
        .add({.name = "pm", .unit = "mas/yr"}, Chunk::of(std::span(twos)))
        .add({.name = "seen", .type = DataType::Time, .timeUnit = TimeUnit::Day},
             {DataType::Time, 5, days.data(), lastIsNull.data()})
        .add({"ok", DataType::Bool}, {DataType::Bool, 5, flags.data(), lastIsNull.data()});
    return {{.table = adopted(stars),
             .title = "stars",
             .virtualColumns = {{"twice", Expression::parse("2 * x")}},
             .selections = {{"bright", Selection(Expression::parse("mag < 13"))}}},
            {.table = adopted(TableBuilder().add<std::int64_t>("b", {1, 3}).add<std::int64_t>("B", {2, 4})),
             .title = "pairs"}};
}

TableRef resultOf(Workbench& bench, std::string_view query, const std::vector<TableState>& tables) {
    return bench.derive(
        adql::PreparedQuery(query, tables).run(bench.engine(), adql::PreparedQuery::SkyIndexes::Make, {}).result);
}

/// The rows without their heading, or the fault.
std::string outcomeOf(Workbench& bench, std::string_view query, const std::vector<TableState>& tables) {
    try {
        const std::string text = bench.text(resultOf(bench, query, tables));
        return text.substr(std::min(text.find(';'), text.size() - 2) + 2);
    } catch (const ExpressionError& error) {
        return "! " + adql::describe(error, query);
    }
}

std::string repeated(std::string_view text, std::size_t count) {
    return fmt::format("{}", fmt::join(std::vector(count, text), ""));
}

/// Crowded about the wrap point or a pole, with some positions missing.
TableState drawSky(const std::string& title, double latitude) {
    const auto rows = static_cast<std::size_t>(drawInteger(0, 60));
    const std::vector<SkyPosition> positions =
        drawMany(rows, [&] { return reached({0, latitude}, drawBetween(0, 360), drawBetween(0, 1)); });
    std::size_t next = 0;
    TableBuilder table;
    table.add("id", drawMany(rows, [&] { return static_cast<std::int64_t>(next++); }))
        .add("ra", drawMany(rows, [&] { return positions[next++ - rows].longitude; }))
        .add("dec",
             drawMany(rows, [&] { return positions[next++ - 2 * rows].latitude + (drawChance(0.1) ? nullNumber : 0); }))
        .add("r", drawMany(rows, [] { return drawChance(0.1) ? nullNumber : drawBetween(-0.05, 0.3); }));
    return {.table = adopted(table), .title = title};
}

/// Conditions on the table that `awkwardRows` makes.
const std::vector<std::string> copiedConditions{
    "mag <= 12.3 and not (x != 1.5)",
    "(x > 0 or n in (1, 2)) is not true",
    "not (mag from 10 to 12.3) or n is null",
    "n / 2 = 1.5 or n % 3 = 2 and x^2 > 1 or wrap(x * 100, 180) < -90",
    "n & 6 = 2 or n >> 1 = -2",
    "round(x) = 2 or round(x) = -1 or coalesce(n, x, 7) > 6.5",
    "not (kind like 'a_%') or kind = 'it''s' or n not in (1, n * n)",
    "(ok and seen >= '2020-01-03' or seen < 18263.5) is not true",
    "(log10(abs(x) + 1) > 0.3 or sqrt(x) < 1) is not true",
    "in_ellipse(x, mag, 0.1, 12, 2, 1.7) is not true",
    "in_polygon(x, mag, [-2.1, 9.9, 2.6, 14.1, -2.3, 13.7, 2.2, 10.1, 0.3, 12.3, 0.4, 9.0])",
    "not in_polygon(x, n, [-3, -3, 3, -3, 3, 3, -3, 3, -3, -2, 1, -2, 1, 1, -1, 1])",
    "separation(ra, dec, 0, 10) <= 30 or gal_b(ra, dec) > 40 or gal_l(ra, dec) < 30",
    "in_sky_polygon(ra, dec, [350, -20, 40, -10, 10, 0, 30, 60, 320, 30]) is not true",
};

constexpr std::string_view awkwardRows =
    "from astropy.table import MaskedColumn, Table\n"
    "rng = np.random.default_rng(1)\n"
    "def some(values):\n"
    "    return MaskedColumn(values, mask=rng.random(400) < 0.15)\n"
    "t = Table({'id': np.arange(400), 'x': np.where(rng.random(400) < 0.1, np.nan, rng.integers(-6, 7, 400) / 2),\n"
    " 'n': some(rng.integers(-4, 8, 400).astype('i2')), 'mag': some((rng.integers(100, 140, 400) / 10).astype('f4')),\n"
    " 'kind': some(rng.choice(['a', 'ab', 'b', \"it's\"], 400)), 'ok': some(rng.random(400) < 0.5),\n"
    " 'seen': some(np.datetime64('2020-01-01') + rng.integers(0, 5, 400)),\n"
    " 'ra': rng.uniform(0, 360, 400), 'dec': some(rng.uniform(-90, 90, 400))})\n";

} // namespace

class TestAdql : public QObject {
    Q_OBJECT

private slots:
    void givesWhatTheCasesSay() {
        const Folder folder;
        Workbench bench;
        const std::vector<TableState> tables = smallTables();
        std::vector<std::string> lines =
            script::linesOfScript(script::readTextFile(sourceFolder + "/tests/core/query/queries.txt"));
        std::erase_if(lines, [](const std::string& line) { return line.empty() || line[0] == '#'; });
        QVERIFY(lines.size() > 100);
        std::string faults;
        for (std::size_t at = 0; at + 1 < lines.size(); at += 2) {
            const std::string& expected = lines[at + 1];
            const std::string actual = expected[0] == '~' ? adql::PreparedQuery(lines[at], tables).explain()[0]
                                                          : outcomeOf(bench, lines[at], tables);
            const bool isPart = expected[0] == '~' || (expected[0] == '!' && actual.starts_with('!'));
            faults += (isPart ? actual.find(expected.substr(2)) != std::string::npos : actual == expected)
                          ? ""
                          : lines[at] + "\n  gave " + actual + "\n";
        }
        QVERIFY2(faults.empty(), faults.c_str());
    }

    void givesTheVerdictsOfTheValidationSet() {
        QFile file(QString::fromStdString(sourceFolder + "/../shared/corpus/adql/queries.json"));
        if (!file.open(QIODevice::ReadOnly)) {
            QSKIP("the IVOA's queries are not at hand");
        }
        const QJsonArray cases = QJsonDocument::fromJson(file.readAll()).array();
        QCOMPARE(cases.size(), 196);
        for (const auto& entry : cases) {
            const std::string query = entry.toObject()["query"].toString().toStdString();
            const std::string verdict =
                errorOf([&] { adql::checkSyntax(query, {{"ESO_INTERSECTION", "ESO_DATEADD_SEC"}}); });
            QVERIFY2((verdict == "no error") == entry.toObject()["valid"].toBool(), (query + verdict).c_str());
        }
    }

    void namesAndLabelsItsColumns() {
        const Folder folder;
        Workbench bench;
        const TableRef made =
            resultOf(bench,
                     "SELECT a.PM, b.pm, ABS(a.x), 1 + 1, POINT(a.ra, a.dec) p, DISTANCE(1, 2, b.ra, 4) "
                     "FROM stars a JOIN stars b USING (id) WHERE a.x = 1",
                     smallTables());
        VERIFY_CONTAINS(tableText(*tableOf(made)),
                        "pm float64 mas/yr: 2\npm_2 float64 mas/yr: 2\nabs int64: 1\nexpr int64: 2\n"
                        "p float64[2]: 0.1 0\ndistance float64 deg: 2.19");
        VERIFY_CONTAINS(adql::PreparedQuery("SELECT 1/3600 FROM stars", smallTables()).warnings().at(0), "1/3600 is 0");
        const adql::PreparedQuery swapped("SELECT CONTAINS(CIRCLE(1, 2, 3), POINT(1, 2)) FROM stars", smallTables());
        VERIFY_CONTAINS(swapped.warnings().at(0), "write the point first");
    }

    void refusesWhatIsBeyondItsLimits() {
        const Folder folder;
        Workbench bench;
        const auto outcome = [&](const std::string& query) { return outcomeOf(bench, query, smallTables()); };
        const auto bracketed = [](std::size_t depth) {
            return "SELECT " + repeated("(", depth) + "b" + repeated(")", depth) + " FROM pairs";
        };
        const auto nested = [](std::size_t depth) {
            return repeated("SELECT b FROM (", depth) + "SELECT b FROM pairs" + repeated(") q", depth);
        };
        COMPARE_TEXT(outcome(bracketed(limits::queryDepth)), "1; 3");
        COMPARE_TEXT(outcome(nested(limits::queryDepth - 1)), "1; 3");
        COMPARE_TEXT(outcome("SELECT b FROM pairs WHERE b = 3" + repeated(" OR b = 0", 10'000)), "3");
        COMPARE_TEXT(outcome("SELECT b FROM pairs" + repeated(" UNION SELECT b FROM pairs", limits::queryTables - 1)),
                     "1; 3");
        VERIFY_CONTAINS(outcome(bracketed(1'000'000)), "nested more than 200 deep");
        VERIFY_CONTAINS(outcome(nested(100'000)), "nested more than 200 deep");
        VERIFY_CONTAINS(outcome("SELECT b" + repeated(" + b", 100'000) + " FROM pairs"), "nested more than 1000 deep");
        VERIFY_CONTAINS(outcome("SELECT * FROM pairs" + repeated(" JOIN pairs", 100'000)), "more than 500 tables");
        VERIFY_CONTAINS(outcome(repeated(" ", limits::queryBytes + 1)), "longer than 4 MiB");

        std::string doubling = "WITH w0 AS (SELECT b FROM pairs)";
        for (int level = 1; level <= 60; ++level) {
            doubling += fmt::format(", w{0} AS (SELECT * FROM w{1} UNION SELECT * FROM w{1})", level, level - 1);
        }
        VERIFY_CONTAINS(outcome(doubling + " SELECT * FROM w60"), "when WITH is written out");
    }

    void crossMatchesEqualTryingEveryPair() {
        const Folder folder;
        checkProperty(
            [] {
                const auto bench = Workbench::draw();
                const auto latitude = drawOneOf({0.0, 89.7});
                const std::vector tables{drawSky("a", latitude), drawSky("b", latitude)};
                const std::string near =
                    drawOneOf<std::string>({"DISTANCE(a.ra, a.dec, b.ra, b.dec) < 0.2",
                                            "600 >= 3600 * DISTANCE(POINT(b.ra, b.dec), POINT(a.ra, a.dec))",
                                            "1 = CONTAINS(POINT(a.ra, a.dec), CIRCLE(b.ra, b.dec, b.r))",
                                            "1 = CONTAINS(POINT(b.ra, b.dec), BOX(a.ra, a.dec, a.r, 0.4))",
                                            "1 = CONTAINS(CIRCLE(a.ra, a.dec, a.r), CIRCLE(b.ra, b.dec, b.r))",
                                            "1 = INTERSECTS(CIRCLE(a.ra, a.dec, a.r), CIRCLE(b.ra, b.dec, b.r))"});
                const std::string form =
                    drawOneOf<std::string>({"SELECT a.id, b.id FROM a JOIN b ON {} ORDER BY 1, 2",
                                            "SELECT a.id, b.id FROM a FULL JOIN b ON {} AND a.id < b.id ORDER BY 1, 2",
                                            "SELECT id FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE {})"});
                const std::string matched = fmt::format(fmt::runtime(form), near);
                // Behind an OR nothing recognises it.
                const std::string tried = fmt::format(fmt::runtime(form), "(" + near + " OR a.id + b.id < 0)");
                RC_ASSERT(adql::PreparedQuery(matched, tables).explain()[0].starts_with("step 1: cross-match"));
                RC_ASSERT(adql::PreparedQuery(tried, tables).explain()[0].starts_with("step 1: pair every row"));
                RC_ASSERT(outcomeOf(*bench, matched, tables) == outcomeOf(*bench, tried, tables));
            },
            60);
    }

    void aBoxHasGreatCirclesForSides() {
        Workbench bench;
        checkProperty(
            [&] {
                const SkyPosition centre{drawBetween(0, 360), drawBetween(-89, 89)};
                const Point half{drawBetween(1, 40), drawBetween(1, 40)};
                // From the end of the northern arm, due "east" leads along the side.
                const SkyPosition end = reached(centre, 0, half.y);
                const SkyPosition onSide = reached(end, bearingOf(end, centre) + 90, half.x / 2);
                const auto holds = [&](SkyPosition point) {
                    return fmt::format("CONTAINS(POINT({}, {}), BOX({}, {}, {}, {}))", point.longitude, point.latitude,
                                       centre.longitude, centre.latitude, 2 * half.x, 2 * half.y);
                };
                const double inward = bearingOf(onSide, centre);
                RC_ASSERT(
                    outcomeOf(bench,
                              fmt::format("SELECT TOP 1 {}, {}, {}, {} FROM pairs",
                                          holds(reached(onSide, inward, 1e-6)), holds(reached(onSide, inward, -1e-6)),
                                          holds(reached(centre, 90, half.x - 1e-6)),
                                          holds(reached(centre, 270, half.x + 1e-6))),
                              smallTables()) == "1 0 1 0");
            },
            30);
    }

    void aConeAndATopReadOnlyWhatTheyNeed() {
        const Folder folder;
        Workbench bench({.shape = {16, 2}, .largeRows = 8});
        constexpr int rows = 9000;
        const auto rowsRead = std::make_shared<std::atomic<std::size_t>>();
        const auto counted = columnOf([rowsRead](RowRange range, ChunkBuffer& buffer) {
            *rowsRead += range.count;
            const std::span<double> values = buffer.values<double>(range.count);
            for (std::size_t index = 0; index < values.size(); ++index) {
                values[index] = static_cast<double>(range.rowAt(index)) / 100;
            }
            return Chunk::of(values);
        });
        const TableRef sky = LocalEngine::adopt(
            std::make_shared<Table>(Table{{.rows = rows, .columns = {{"ra"}, {"dec"}}}, {counted, counted}}), "");
        bench.answer(sky, SkyIndexRequest{{Expression::named("ra"), Expression::named("dec")}});
        const auto costs = [&](std::string_view query) {
            *rowsRead = 0;
            const std::string outcome = outcomeOf(bench, query, {{.table = sky, .title = "sky"}});
            return outcome + (*rowsRead < rows / 10 ? ", cheaply" : ", by a scan");
        };
        COMPARE_TEXT(costs("SELECT COUNT(*) FROM sky WHERE 1 = CONTAINS(POINT(ra, dec), CIRCLE(0.5, 0.5, 0.05))"),
                     "7, cheaply");
        COMPARE_TEXT(costs("SELECT ra FROM sky WHERE DISTANCE(80, 80, ra, dec) * 3600 < 1"), "80, cheaply");
        COMPARE_TEXT(costs("SELECT TOP 2 ra FROM sky WHERE dec > 0.1"), "0.11; 0.12, cheaply");
        COMPARE_TEXT(costs("SELECT TOP 2 ra FROM sky WHERE dec > 89"), "89.01; 89.02, by a scan");
    }

    void randomNumbersAreEvenAndFollowTheirSeed() {
        const Folder folder;
        Workbench bench;
        const std::vector<TableState> tables{
            {.table = adopted(TableBuilder().add("x", std::vector<double>(40'000))), .title = "t"}};
        COMPARE_TEXT(outcomeOf(bench,
                               "SELECT FLOOR(r * 4), ROUND(COUNT(*), -3) FROM (SELECT RAND(7) r FROM t) q GROUP BY 1",
                               tables),
                     "0 10000; 1 10000; 2 10000; 3 10000");
        COMPARE_TEXT(
            outcomeOf(bench,
                      "SELECT COUNT(*) FROM t WHERE RAND(1) = RAND(1) AND RAND(1) <> RAND(2) AND RAND() <> RAND()",
                      tables),
            "40000");
    }

    void aResultIsATableThatAWorkspaceKeeps() {
        const Folder folder;
        folder.put("t.csv", "k,x\na,1\nb,2\na,3\n,4\n");
        std::string saved;
        {
            ScriptDesk desk(folder);
            desk.run("open t.csv\nquery \"SELECT k, RAND() r FROM t WHERE x NOT IN (SELECT x + 1 FROM t WHERE k = 'a') "
                     "OR x = 2\"\n"
                     "query \"(SELECT k FROM query UNION ALL SELECT k FROM t) EXCEPT ALL SELECT 'b' FROM t WHERE x = 1 "
                     "OFFSET 1\"\n"
                     "workspace save w.milliard");
            COMPARE_TEXT(desk.values("query2", "k"), "a a a b null");
            saved = desk.state();
        }
        std::filesystem::remove_all(folder / "cache");
        ScriptDesk desk(folder);
        desk.run("workspace open w.milliard");
        COMPARE_TEXT(desk.state(), saved);
    }

    void completesTablesColumnsAndWords() {
        const auto choices = [](std::string text) {
            const std::size_t cursor = text.find('|');
            std::vector<std::string> texts;
            for (const auto& choice : adql::completionsAt(text.erase(cursor, 1), cursor, smallTables()).choices) {
                texts.push_back(choice.text);
            }
            return fmt::format("{}", fmt::join(texts, " "));
        };
        COMPARE_TEXT(choices("SELECT * FROM |"), "stars pairs");
        COMPARE_TEXT(choices("SELECT p.| FROM stars, pairs AS p"), "b B");
        COMPARE_TEXT(choices("SELECT de| FROM stars"), "dec DEGREES( DESC");
        COMPARE_TEXT(choices("SELECT \"b| FROM stars"), "\"B-V\"");
        COMPARE_TEXT(choices("SELECT * FROM stars WHERE kind = 'de|"), "");
    }

    void aCopiedSelectionHoldsTheSameRows() {
        const Folder folder;
        COMPARE_TEXT(folder.python(std::string(awkwardRows) + "t['seen'] = t['seen'].astype(str)\nt.write('t.csv')"),
                     "");
        Workbench bench;
        std::vector<Definition> columns = storedColumns(bench.open(folder / "t.csv")->info());
        columns[3].expression = Expression::parse("float32(mag)");
        const TableRef table = bench.derive(Sorting{{bench.open(folder / "t.csv"), {}, columns}});

        std::string script = std::string(awkwardRows) + "np.seterr(all='ignore')\n";
        std::string expected;
        for (const std::string& text : copiedConditions) {
            const Expression condition = Expression::parse(text);
            const std::string ids = bench.text(bench.derive(Sorting{extractOf(table, text, {"id"})}));
            QVERIFY2(ids.size() > 40 && ids.size() < 1870, text.c_str());
            const std::string query = asAdql(condition, table->info(), "my table");
            QVERIFY2(bench.text(resultOf(bench, "SELECT id FROM (" + query + ") q",
                                         {{.table = table, .title = "my table"}})) == ids,
                     query.c_str());
            script += fmt::format("print('id', *np.flatnonzero({}), sep='; ')\n", asNumpy(condition, table->info()));
            expected += ids + "\n";
        }
        for (const std::string text : {"mag / n > 20", "(log10(abs(n)) < 0) is not true"}) {
            const Expression condition = Expression::parse(text);
            VERIFY_CONTAINS(asAdql(condition, table->info(), "t"), "ADQL has no infinity");
            script += fmt::format("print('id', *np.flatnonzero({}), sep='; ')\n", asNumpy(condition, table->info()));
            expected += bench.text(bench.derive(Sorting{extractOf(table, text, {"id"})})) + "\n";
        }
        COMPARE_TEXT(trimmed(folder.python(script)), trimmed(expected));

        COMPARE_TEXT(asAdql(Expression::parse("x > 1 and (n < 2) is not true"), table->info(), "t"),
                     "SELECT *\nFROM t\nWHERE x > 1 AND (n >= 2\n   OR n IS NULL)");
        VERIFY_CONTAINS(errorOf([&] { asAdql(Expression::parse("if(ok, x, n) > 1"), table->info(), "t"); }),
                        "if(ok, x, n) cannot be written in ADQL");
    }
};

QTEST_GUILESS_MAIN(TestAdql)
#include "tst_adql.moc"
