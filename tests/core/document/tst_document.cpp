#include "core/binning/histogram_bins.h"
#include "core/document/document.h"
#include "core/document/first_views.h"
#include "core/document/navigation.h"
#include "core/document/script_word.h"
#include "tests/support/check.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"
#include <fmt/format.h>

using namespace milliard;
using namespace milliard::test;

namespace {

/// Holds a table of x = 0, 1, null, 3, null with a histogram of x.
struct Fixture {
    Fixture() {
        document.run(
            commands::openTable({data.table()}, "test", {histogramView(data.scope(), Expression::named("x"))}));
    }

    const TableState& table() const { return document.workspace().tables.at(0); }
    void select(const std::string& name, std::string_view text) {
        document.run(commands::setSelection(table().id, name, Selection(Expression::parse(text)), "Select"));
    }
    void define(const std::string& name, std::string_view text, const std::string& replaced = {}) {
        document.run(commands::defineColumn(table().id, {name, Expression::parse(text)}, replaced));
    }
    std::int64_t rowsWhere(std::string_view text) {
        return data.engine()
            .await({table().table, table().where(Expression::parse(text)), SummaryRequest()})
            .as<Summary>()
            ->rows;
    }

    QueriedTable data{TableBuilder()
                          .add<double>("x", {0, 1, nullNumber, 3, nullNumber})
                          .add<std::string_view>("name", {"a", "b", "c", "d", "e"})
                          .build()};
    Document document;
};

/// Each column is "name" or "name ucd", and holds `values`.
std::string viewsFor(std::initializer_list<std::string_view> columns, const std::vector<double>& values = {1, 2, 3}) {
    TableBuilder builder;
    for (const std::string_view column : columns) {
        const std::size_t blank = std::min(column.find(' '), column.size());
        const std::vector<double> held = column == "constant" ? std::vector<double>(values.size(), 7) : values;
        builder.add({.name = std::string(column.substr(0, blank)),
                     .ucd = std::string(column.substr(std::min(blank + 1, column.size())))},
                    Chunk::of(std::span(held)));
    }
    QueriedTable data(builder.build());
    std::string text;
    for (const ViewSettings& view : firstViews(data.engine(), data.table(), {})) {
        text += view.x.script() + (view.isHistogram() ? "" : " by " + view.y.script());
        text += view.isSky() ? fmt::format(" {} {}; ", skyFrameNames.at(static_cast<std::size_t>(view.sky.given)),
                                           skyProjectionNames.at(static_cast<std::size_t>(view.sky.projection)))
                             : "; ";
    }
    std::erase(text, '"');
    return text;
}

} // namespace

class TestDocument : public QObject {
    Q_OBJECT

private slots:
    void undoAndRedoWalkTheSameStates() {
        Fixture fixture;
        fixture.select("s", "x > 0");
        fixture.select("s", "x > 2");
        QCOMPARE(fixture.rowsWhere("s"), 1);
        fixture.document.undo();
        QCOMPARE(fixture.rowsWhere("s"), 2);
        fixture.document.redo();
        QCOMPARE(fixture.rowsWhere("s"), 1);
        fixture.document.undo();
        fixture.define("y", "2 * x");
        COMPARE_TEXT(fixture.document.redoLabel(), "");
        const std::vector<std::string> script{"open " + scriptWord(std::filesystem::absolute("test").string()) +
                                                  R"( named "test" bare as 1)",
                                              R"(table 1 histogram x "x" width 0 as 2)",
                                              R"(table 1 select "s" "x > 0")", R"(table 1 column "y" "2 * x")"};
        COMPARE_TEXT(fmt::format("{}", fmt::join(fixture.document.script(), "\n")),
                     fmt::format("{}", fmt::join(script, "\n")));
    }

    void aDragIsOneStepOrNone() {
        Fixture fixture;
        fixture.select("s", "x > 0");
        const auto moved = [&](std::string_view text) {
            return commands::setSelection(fixture.table().id, "s", Selection(Expression::parse(text)), "Move");
        };
        fixture.document.preview(moved("x > 2"));
        QCOMPARE(fixture.rowsWhere("s"), 1);
        fixture.document.dropPreview();
        QCOMPARE(fixture.rowsWhere("s"), 2);
        fixture.document.preview(moved("x > 2"));
        fixture.document.run(moved("x > 0"));
        COMPARE_TEXT(fixture.document.undoLabel(), "Select");
        QCOMPARE(fixture.rowsWhere("s"), 2);
    }

    void aRefusedCommandChangesNothing() {
        Fixture fixture;
        fixture.define("y", "2 * x");
        fixture.select("s", "y > 1");
        const TableState before = fixture.table();
        const TableId id = before.id;
        VERIFY_CONTAINS(errorOf([&] { fixture.define("y", "if(s, 1, 2)", "y"); }), "in terms of itself");
        VERIFY_CONTAINS(errorOf([&] { fixture.define("y", "name", "y"); }), "text");
        VERIFY_CONTAINS(errorOf([&] { fixture.define("x", "1"); }), "already");
        VERIFY_CONTAINS(errorOf([&] { fixture.select("s", "z > 1"); }), "no column z");
        VERIFY_CONTAINS(errorOf([&] { fixture.document.run(commands::removeColumn(id, "y")); }),
                        "the selection s uses it");
        VERIFY_CONTAINS(errorOf([&] { fixture.document.run(commands::renameSelection(id, "s", " ")); }), "empty");
        QVERIFY(fixture.table() == before);
        QCOMPARE(fixture.document.script().size(), 4);
    }

    void usersFollowANewName() {
        Fixture fixture;
        fixture.select("s", "x >= 1");
        fixture.select("rest", "not s");
        fixture.document.run(commands::renameSelection(fixture.table().id, "s", "my stars"));
        COMPARE_TEXT(fixture.table().findSelection("rest")->selection.condition().text(), "not `my stars`");
        // A selection's name is false, not null, where its condition is null.
        QCOMPARE(fixture.rowsWhere("rest"), 3);
    }

    void keepingOnlyOutlivesItsSelection() {
        Fixture fixture;
        const TableId id = fixture.table().id;
        fixture.select("s", "x >= 1");
        fixture.document.run(commands::keepOnly(id, "s"));
        QCOMPARE(fixture.rowsWhere("s"), 2);
        fixture.select("s", "x < 2");
        QCOMPARE(fixture.rowsWhere("true"), 2);
        QCOMPARE(fixture.rowsWhere("s"), 1);
        fixture.document.run(commands::keepAll(id));
        QCOMPARE(fixture.rowsWhere("s"), 2);
    }

    void aWholeTextMayBeABareName() {
        const auto table = TableBuilder()
                               .add<double>("B", {1})
                               .add<double>("V", {1})
                               .add<double>("B-V", {1})
                               .add<double>("BP-RP", {1})
                               .build();
        COMPARE_TEXT(Scope(table->info).read("B-V").text(), "B - V");
        COMPARE_TEXT(Scope(table->info).read(" BP-RP").text(), "`BP-RP`");
    }

    void navigationKeepsRangesWithTheirCoordinates() {
        ViewSettings view{.x = {Expression::named("a")}, .y = {Expression::named("b")}};
        Navigation navigation;
        navigation.mark(view.id);
        navigation.setRange(view, Direction::X, {1, 2});
        navigation.mark(view.id);
        navigation.setRange(view, Direction::X, {3, 4});
        navigation.goBack(view.id);
        std::swap(view.x, view.y);
        QVERIFY(navigation.range(view, Direction::Y) == (Interval{1, 2}));
        QVERIFY(!navigation.range(view, Direction::X));
        navigation.goForward(view.id);
        QVERIFY(navigation.range(view, Direction::Y) == (Interval{3, 4}));
        view.y.isLog = true;
        QVERIFY(!navigation.range(view, Direction::Y));
    }

    void firstViewsGoByUcdThenName() {
        COMPARE_TEXT(viewsFor({"RA_ICRS", "DE_ICRS", "Plx", "pmRA", "pmDE", "e_Gmag", "Gmag", "BP-RP"}),
                     "RA_ICRS by DE_ICRS equatorial globe; pmRA by pmDE; `BP-RP` by Gmag flip; Plx; ");
        COMPARE_TEXT(viewsFor({"ra stat.error;pos.eq.ra", "a pos.eq.ra", "d pos.eq.dec", "m phot.mag", "c phot.color"}),
                     "a by d equatorial globe; c by m flip; ra; ");
        COMPARE_TEXT(viewsFor({"id", "object_id", "constant", "p", "q", "r"}), "p by q; r; ");
        COMPARE_TEXT(viewsFor({"constant"}), "constant; ");
    }

    void theFirstSkySuitsItsRows() {
        COMPARE_TEXT(viewsFor({"l", "b"}, {-80, 0, 85}), "l by b galactic aitoff; ");
        COMPARE_TEXT(viewsFor({"ra", "dec"}, {-1, 0.5, 1}), "ra by dec equatorial globe; ");
        // These are no latitudes.
        COMPARE_TEXT(viewsFor({"l", "b"}, {179, 180, 181}), "l flip by b; b; ");
    }

    void histogramEdgesHoldStillInAPan() {
        checkProperty([] {
            const double size = std::pow(10.0, drawBetween(-6, 9));
            const double low = size * drawBetween(-100, 100);
            HistogramWish wish{
                {low, low + size}, drawBetween(10, 200), static_cast<int>(drawInteger(-6, 6)), {}, drawChance(0.3)};
            const Bins before = histogramBins(wish);
            RC_ASSERT(edgeOf(before, 0) <= low && edgeOf(before, binCount(before)) >= low + size);
            RC_ASSERT(binCount(before) <= 4000);
            wish.range = wish.range.shifted(size * drawBetween(0, 0.9));
            const double edge = edgeOf(histogramBins(wish), 0);
            RC_ASSERT(edgeOf(before, binAt(before, edge)) == edge);
        });
    }

    void barsHoldEqualNumbersOfQuantisedValues() {
        const Bins bins = histogramBins({.range = {10, 15}, .bars = 100, .quantum = {0.02}});
        QCOMPARE(edgeOf(bins, 1), 10.1);
        const Bins whole = histogramBins({.range = {-0.6, 3.6}, .bars = 100, .isInteger = true});
        QCOMPARE(edgeOf(whole, 1), -0.5);
        QCOMPARE(edgeOf(whole, 2), 0.5);
    }
};

QTEST_GUILESS_MAIN(TestDocument)
#include "tst_document.moc"
