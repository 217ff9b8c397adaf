#include "core/sky/sphere.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/workbench.h"

#include <set>

using namespace milliard;
using namespace milliard::test;

namespace {

const auto parse = Expression::parse;
const SkyColumns raAndDec{parse("ra"), parse("dec")};

/// Two ids, and for a match their separation.
using IdPairs = Rows;

/// Adds the rows without a partner that `keep` asks for, and sorts as a join does.
IdPairs withSingles(IdPairs pairs, const Rows& left, const Rows& right, Keep keep, std::size_t width) {
    IdPairs all = keep == Keep::Unmatched ? IdPairs() : pairs;
    for (const std::size_t side : {0, 1}) {
        const bool isKept =
            keep == Keep::Outer || (side == 0 ? keep == Keep::Left || keep == Keep::Unmatched : keep == Keep::Right);
        for (const Row& row : side == 0 ? left : right) {
            if (isKept && std::ranges::none_of(pairs, [&](const Row& pair) { return pair[side] == row[0]; })) {
                all.emplace_back(keep == Keep::Unmatched ? 1 : width)[side] = row[0];
            }
        }
    }
    std::ranges::stable_sort(all, [](const Row& a, const Row& b) { return comesBefore(a[0], b[0]); });
    return all;
}

/// It holds every int64 and every double.
long double exactly(const Value& number) {
    return std::visit(
        []<class T>(const T& held) -> long double {
            if constexpr (std::is_arithmetic_v<T>) {
                return held;
            }
            return nullNumber;
        },
        number);
}

bool areWithin(const Value& a, const Value& b, double tolerance) {
    if (std::holds_alternative<std::string>(a) || a == Value()) {
        return a == b && a != Value();
    }
    const bool isReal = std::holds_alternative<double>(a) || std::holds_alternative<float>(a) ||
                        std::holds_alternative<double>(b) || std::holds_alternative<float>(b);
    if (isReal && tolerance > 0) {
        return toDouble(a) == toDouble(b) || std::abs(toDouble(a) - toDouble(b)) <= tolerance;
    }
    return exactly(a) == exactly(b) || std::abs(exactly(a) - exactly(b)) <= tolerance;
}

/// Poles, the seam, and corners and edges of HEALPix's faces.
SkyPosition drawCentre() {
    return {drawOneOf({0.0, 0.0, 45.0, 90.0, drawBetween(0, 360)}),
            drawOneOf({90.0, -90.0, 0.0, 41.810314895778596, 89.99, drawBetween(-90, 90), drawBetween(-90, 90)})};
}

/// The columns id, ra, dec and error, within about `spread` degrees of the centre. Some have no position or the same.
TableRef drawField(SkyPosition centre, double spread, std::size_t rows) {
    std::vector<double> ras;
    std::vector<double> decs;
    while (ras.size() < rows) {
        const Vector3 step{drawBetween(-1, 1), drawBetween(-1, 1), drawBetween(-1, 1)};
        SkyPosition place = drawChance(0.03) ? centre : skyPosition(unitVector(centre) + spread * degree * step);
        if (!ras.empty() && drawChance(0.05)) {
            place = {ras.back(), decs.back()};
        }
        ras.push_back(place.longitude + (drawChance(0.1) ? drawOneOf({-360.0, 720.0, nullNumber}) : 0));
        decs.push_back(drawChance(0.01) ? 90.5 : place.latitude);
    }
    const auto drawError = [&] {
        return drawOneOf({nullNumber, -1.0, 0.0, 1.0, 1.0, 5.0}) * drawBetween(0, spread * 600);
    };
    return adopted(drawTable({}, rows).add("ra", ras).add("dec", decs).add("error", drawMany(rows, drawError)));
}

IdPairs matchByHand(const Rows& left, const Rows& right, const Matching& matching) {
    const auto placeOf = [](const Row& row) { return SkyPosition{toDouble(row[1]), toDouble(row[2])}; };
    const auto errorOf = [](const Row& row, const SkySide& side) {
        return side.error ? std::fmax(toDouble(row[3]), 0) : 0;
    };
    const bool hasErrors = matching.left.error || matching.right.error;
    IdPairs pairs;
    for (const Row& a : left) {
        for (const Row& b : right) {
            const double angle = 3600 * separation(placeOf(a), placeOf(b));
            if (angle <= matching.radius &&
                (!hasErrors || angle <= errorOf(a, matching.left) + errorOf(b, matching.right))) {
                pairs.push_back({a[0], b[0], angle});
            }
        }
    }
    std::ranges::stable_sort(pairs, {}, [](const Row& pair) { return toDouble(pair[2]); });
    std::array<std::set<Value>, 2> taken;
    IdPairs chosen;
    for (const Row& pair : pairs) {
        if ((matching.find == Find::All || matching.find == Find::Best2 || !taken[0].contains(pair[0])) &&
            (matching.find == Find::All || matching.find == Find::Best1 || !taken[1].contains(pair[1]))) {
            taken[0].insert(pair[0]);
            taken[1].insert(pair[1]);
            chosen.push_back(pair);
        }
    }
    std::ranges::sort(chosen);
    return chosen;
}

} // namespace

/// Joins, sky matches and cones, and the selections that flow between paired tables.
class TestPairing : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void aJoinEqualsBruteForce() {
        checkProperty(
            [] {
                const auto bench = Workbench::draw();
                const double tolerance = drawOneOf({0.0, 0.0, 0.0, 0.5, 2.0});
                const auto drawNumberType = [] { return static_cast<DataType>(drawInteger(0, 10)); };
                const std::vector<DataType> types =
                    tolerance > 0 ? std::vector{drawNumberType()} : drawMany(drawOneOf({1, 1, 2, 3}), drawType);
                std::vector<DataType> otherTypes = types;
                if (types[0] != DataType::String && drawChance(0.6)) {
                    otherTypes[0] = drawOneOf({DataType::Int64, DataType::UInt64, DataType::Float64, drawNumberType()});
                }
                const TableRef left = adopted(drawTable(types, drawRowCount()));
                const TableRef right = types == otherTypes && left->info().rows < 200 && drawChance(0.7)
                                           ? left
                                           : adopted(drawTable(otherTypes, drawInteger(0, 60)));
                const std::array wheres{drawCondition(), drawCondition()};
                Joining joining{extractOf(left, wheres[0], {"id"}),
                                extractOf(right, wheres[1], {"id"}),
                                {},
                                tolerance,
                                static_cast<Keep>(drawInteger(0, 4))};
                for (std::size_t key = 0; key < types.size(); ++key) {
                    joining.keys.push_back({parse(fmt::format("k{}", key)), parse(fmt::format("k{}", key))});
                }
                const Rows lefts = bench->rows(left, wheres[0]);
                const Rows rights = bench->rows(right, wheres[1]);
                IdPairs pairs;
                for (const Row& a : lefts) {
                    for (const Row& b : rights) {
                        if (std::equal(a.begin() + 1, a.end(), b.begin() + 1,
                                       [&](const Value& x, const Value& y) { return areWithin(x, y, tolerance); })) {
                            pairs.push_back({a[0], b[0]});
                        }
                    }
                }
                RC_ASSERT(firstDifference(bench->rows(bench->derive(joining)),
                                          withSingles(pairs, lefts, rights, joining.keep, 2)) == "");
            },
            250);
    }

    void nullsJoinNothingAndClashingNamesAreNumbered() {
        Workbench bench;
        const TableBuilder keys = TableBuilder().add<std::string_view>("key", {"a", ""}, {0, 1});
        const Extract left =
            extractOf(adopted(TableBuilder(keys).add<double>("Mag", {1, 2}).add<double>("key_1", {3, 4})));
        const Extract right = extractOf(adopted(TableBuilder(keys).add<int>("mag", {5, 6}).add<int>("z", {7, 8})));
        const auto joined = [&](const char* rightKey, double tolerance, Keep keep) {
            return bench.text(bench.derive(Joining{left, right, {{parse("key"), parse(rightKey)}}, tolerance, keep}));
        };
        COMPARE_TEXT(joined("key", 0, Keep::Inner), "key_1 Mag_1 key_1_2 key_2 mag_2 z; a 1 3 a 5 7");
        VERIFY_CONTAINS(joined("key", 0, Keep::Outer),
                        "; a 1 3 a 5 7; null 2 4 null null null; null null null null 6 8");
        COMPARE_TEXT(joined("key", 0, Keep::Unmatched), "key Mag key_1; null 2 4");
        VERIFY_CONTAINS(errorOf([&] { joined("z", 0, Keep::Inner); }), "one key is text");
        VERIFY_CONTAINS(errorOf([&] { joined("key", 1, Keep::Inner); }), "numeric keys");
        VERIFY_CONTAINS(errorOf([&] { joined("key", -1, Keep::Inner); }), "from 0 on");
    }

    void idsAndTimesJoinExactly() {
        Workbench bench;
        const auto joined = [&](const TableBuilder& left, const TableBuilder& right, double tolerance = 0) {
            return bench.text(bench.derive(
                Joining{extractOf(adopted(left)), extractOf(adopted(right)), {{parse("a"), parse("b")}}, tolerance}));
        };
        COMPARE_TEXT(joined(TableBuilder().add<std::int64_t>("a", {4295806720123456789, 4295806720123456790, -1}),
                            TableBuilder().add<std::uint64_t>("b", {UINT64_MAX, 4295806720123456790})),
                     "a b; 4295806720123456790 4295806720123456790");
        COMPARE_TEXT(joined(TableBuilder().add<std::int64_t>("a", {-1, INT64_MAX}),
                            TableBuilder().add<std::uint64_t>("b", {UINT64_MAX, 0, 1UL << 63}), 1),
                     "a b; -1 0; 9223372036854775807 9223372036854775808");
        const std::vector<std::int64_t> ticks{1, 86'400};
        const auto times = [&](const char* name, TimeUnit unit) {
            return TableBuilder().add({.name = name, .type = DataType::Time, .timeUnit = unit},
                                      Chunk::of(std::span(ticks)));
        };
        COMPARE_TEXT(joined(times("a", TimeUnit::Day), times("b", TimeUnit::Second)), "a b; 1 86400");
    }

    void aMatchEqualsBruteForce() {
        std::size_t found = 0;
        checkProperty(
            [&] {
                const auto bench = Workbench::draw();
                const SkyPosition centre = drawCentre();
                const double radius = std::pow(10, drawBetween(-3.5, 5.5));
                const double spread = radius / 3600 * drawOneOf({0.1, 1.0, 3.0, 10.0});
                const std::array tables{drawField(centre, spread, drawInteger(0, 150)),
                                        drawField(centre, spread, drawInteger(0, 150))};
                const std::array wheres{drawCondition(), drawCondition()};
                const auto sideOf = [&](std::size_t side) {
                    return SkySide{extractOf(tables[side], wheres[side], {"id"}), raAndDec,
                                   conditionOf(drawChance(0.2) ? "error" : "")};
                };
                const Matching matching{sideOf(0), sideOf(1),
                                        drawChance(0.1) ? drawOneOf({0.0, halfTurnInArcsec}) : radius,
                                        static_cast<Find>(drawInteger(0, 3)), static_cast<Keep>(drawInteger(0, 4))};
                const Rows lefts = bench->rows(tables[0], wheres[0]);
                const Rows rights = bench->rows(tables[1], wheres[1]);
                const IdPairs pairs = matchByHand(lefts, rights, matching);
                found += pairs.size();
                RC_ASSERT(firstDifference(bench->rows(bench->derive(matching)),
                                          withSingles(pairs, lefts, rights, matching.keep, 3)) == "");
            },
            300);
        QCOMPARE_GT(found, 10'000U);
    }

    void aFewRowsMatchTheSameThroughALargeTablesIndex() {
        std::size_t found = 0;
        checkProperty(
            [&] {
                Workbench bench(asIfLarge);
                const SkyPosition centre = drawCentre();
                const double radius = std::pow(10, drawBetween(-3.5, 4));
                const double spread = radius / 3600 * drawOneOf({3.0, 10.0});
                std::array tables{drawField(centre, spread, drawInteger(0, 12)), drawField(centre, spread, 400)};
                bench.answer(tables[1], SkyIndexRequest{raAndDec});
                std::swap(tables[0], tables[drawInteger(0, 1)]);
                const std::array wheres{drawCondition(), drawCondition()};
                const Matching matching{{extractOf(tables[0], wheres[0], {"id"}), raAndDec},
                                        {extractOf(tables[1], wheres[1], {"id"}), raAndDec},
                                        radius,
                                        static_cast<Find>(drawInteger(0, 3)),
                                        static_cast<Keep>(drawInteger(0, 4))};
                const std::array rows{bench.rows(tables[0], wheres[0]), bench.rows(tables[1], wheres[1])};
                const IdPairs pairs = matchByHand(rows[0], rows[1], matching);
                found += pairs.size();
                const Engine::Opened matched = bench.engine().derive({matching}, {});
                RC_ASSERT(firstDifference(bench.rows(matched.table),
                                          withSingles(pairs, rows[0], rows[1], matching.keep, 3)) == "");

                std::vector<std::int64_t> unplaced;
                unplaced.reserve(rows.size());
                for (const Rows& side : rows) {
                    unplaced.push_back(std::ranges::count_if(
                        side, [](const Row& row) { return !isOnSky({toDouble(row[1]), toDouble(row[2])}); }));
                }
                std::erase(unplaced, 0);
                RC_ASSERT(std::ranges::equal(matched.warnings, unplaced, {},
                                             [](const std::string& warning) { return std::stoll(warning); }));
            },
            100);
        QCOMPARE_GT(found, 500U);
    }

    void aRowWithoutAPositionIsSkippedAndCounted() {
        Workbench bench;
        const TableRef table = adopted(TableBuilder()
                                           .add<double>("ra", {10, nullNumber})
                                           .add<double>("dec", {5, 5})
                                           .add<int>("Separation", {1, 2}));
        Matching matching{{extractOf(table, "", {"Separation"}), raAndDec},
                          {extractOf(table, "ra > 0", {"dec"}), raAndDec}};
        const Engine::Opened matched = bench.engine().derive({matching}, {});
        COMPARE_TEXT(bench.text(matched.table), "Separation_1 dec separation; 1 5 0");
        QCOMPARE(matched.warnings.size(), 1U);
        COMPARE_TEXT(matched.warnings[0], "1 row of the first table had no position on the sky, and matched nothing");
        matching.radius = nullNumber;
        VERIFY_CONTAINS(errorOf([&] { bench.derive(matching); }), "from 0 to 180 degrees");
    }

    void hipparcosMatchesTheBrightStarsAsInStilts() {
        const std::filesystem::path corpus = qgetenv("MILLIARD_SOURCE_DIR").toStdString() + "/../shared/corpus/fits";
        if (!exists(corpus) || !isInstalled("stilts")) {
            QSKIP("it needs STILTS and the corpus");
        }
        Workbench bench;
        const std::string hipparcos = corpus / "hipparcos.fits.gz";
        const std::string yale = corpus / "yale_bright_stars.fits.gz";
        // Some bright stars share a position, and either may win. So they are told apart by that and not by number.
        const auto inOrder = [&](const TableRef& table, const char* separation) {
            const Extract columns = extractOf(table, "", {"HIP + 0", "hms(RAJ2000)", "dms(DEJ2000)", separation});
            Rows rows = bench.rows(bench.derive(Sorting{columns}));
            std::ranges::sort(rows);
            return rows;
        };
        for (const Find find : {Find::All, Find::Best1, Find::Best2, Find::Best}) {
            const std::string mode(findNames[static_cast<std::size_t>(find)]);
            // One to one, STILTS gives a row no second choice once its nearest is taken. Here that first shows at 29".
            const double radius = find == Find::Best ? 20 : 600;
            const std::string said =
                m_folder.run("stilts", {"tskymatch2", ("in1=" + hipparcos).c_str(), ("in2=" + yale).c_str(),
                                        "ra1=RAICRS", "dec1=DEICRS", "ra2=hmsToDegrees(RAJ2000)",
                                        "dec2=dmsToDegrees(DEJ2000)", QString("error=%1").arg(radius),
                                        ("find=" + mode).c_str(), ("out=" + mode + ".fits").c_str()});
            QVERIFY2(exists(m_folder / (mode + ".fits")), said.c_str());
            const Matching matching{{extractOf(bench.open(hipparcos)), {parse("RAICRS"), parse("DEICRS")}},
                                    {extractOf(bench.open(yale)), {parse("hms(RAJ2000)"), parse("dms(DEJ2000)")}},
                                    radius,
                                    find};
            const Rows ours = inOrder(bench.derive(matching), "separation");
            QCOMPARE_GT(ours.size(), 8000U);
            COMPARE_TEXT(firstDifference(ours, inOrder(bench.open(m_folder / (mode + ".fits")), "Separation"), 1e-7),
                         "");
        }
    }

    void selectionsFlowInEveryDirection() {
        checkProperty(
            [] {
                const auto bench = Workbench::draw();
                const auto drawSide = [] {
                    const std::size_t rows = drawInteger(0, 60);
                    return adopted(drawTable({}, rows).add("key", drawMany(rows, [] { return drawInteger(0, 30); })));
                };
                std::array<TableRef, 3> tables{drawSide(), drawSide()};
                const TableRef pairs = tables[2] =
                    bench->derive(Joining{extractOf(tables[0], drawCondition(), {"id"}),
                                          extractOf(tables[1], "", {"id"}),
                                          {{parse("key"), parse("key")}},
                                          0,
                                          drawOneOf({Keep::Inner, Keep::Left, Keep::Right, Keep::Outer})});
                // With its own place, a pair names its row in each of the three tables.
                Rows links = bench->rows(pairs);
                for (std::int64_t place = 0; Row & link : links) {
                    link.emplace_back(place++);
                }
                const std::size_t from = drawInteger(0, 2);
                const std::size_t to = (from + drawInteger(1, 2)) % 3;
                const Guest guest{"guest",
                                  pairs,
                                  static_cast<Party>(from),
                                  static_cast<Party>(to),
                                  tables[from],
                                  parse(from == 2 ? "id_1 % 3 = 0" : "id % 3 = 0")};
                const TableRef host = bench->edit(tables[to], {NewRows{2}})->hosting({guest});
                Rows expected(host->info().rows, {false});
                for (const Row& link : links) {
                    if (link[to] != Value() && std::fmod(toDouble(link[from % 2]), 3) == 0) {
                        expected[std::get<std::int64_t>(link[to])] = {true};
                    }
                }
                const PageRequest all{{parse("guest")}, {}, 0, host->info().rows};
                RC_ASSERT(firstDifference(rowsOf(bench->ask<Page>(host, all)->values), expected) == "");
                RC_ASSERT(bench->ask<Summary>(host, SummaryRequest(), "guest")->rows ==
                          std::ranges::count(expected, Row{true}));
            },
            80);
    }

    void aGuestFollowsEditsOfItsSource() {
        Workbench bench;
        const TableRef table = adopted(TableBuilder().add<int>("key", {1, 2, 3}).add<int>("mag", {5, 9, 9}));
        const TableRef pairs =
            bench.derive(Joining{extractOf(table), extractOf(table), {{parse("key"), parse("key")}}});
        const auto chosen = [&](const TableRef& source) {
            const Guest guest{"guest", pairs, Party::Left, Party::Result, source, parse("mag < 6")};
            return bench.ask<Summary>(pairs->hosting({guest}), SummaryRequest(), "guest")->rows;
        };
        QCOMPARE(chosen(table), 1);
        QCOMPARE(chosen(bench.edit(table, {CellEdit{"mag", 2, "4"}})), 2);
        QCOMPARE(chosen(table), 1);
    }

    void aGuestChoosesTheRowsToEditAndToSort() {
        Workbench bench;
        const TableRef left = adopted(TableBuilder().add<int>("key", {1, 2, 3}));
        const TableRef right = adopted(TableBuilder().add<int>("key", {3, 1, 2}));
        const TableRef pairs = bench.derive(Joining{extractOf(left), extractOf(right), {{parse("key"), parse("key")}}});
        const TableRef host = right->hosting({{"guest", pairs, Party::Left, Party::Right, left, parse("key != 2")}});
        COMPARE_TEXT(bench.text(bench.edit(right, {ColumnEdit{"key", parse("-key"), {host, parse("guest")}}})),
                     "key; -3; -1; 2");
        COMPARE_TEXT(bench.text(bench.derive(Sorting{extractOf(host, "guest", {"key"}), {{parse("key")}}})),
                     "key; 1; 3");
    }

    void aConeAtTheSeamComesFromTheIndex() {
        std::vector<double> ras{359.9, 0.1};
        ras.resize(100, 180);
        const TableRef table = adopted(TableBuilder().add("ra", ras).add("dec", std::vector(100, 0.0)));
        Workbench bench(asIfLarge);
        QCOMPARE(bench.ask<Summary>(table, SkyIndexRequest{raAndDec})->rows, 100);
        const char* cone = "separation(ra, dec, 0, 0) <= 0.5";
        const Answer answer = bench.answer(table, SummaryRequest{{parse("ra")}}, cone);
        QCOMPARE(answer.way, Answer::Way::Gathered);
        QCOMPARE(answer.rowsRead, 2);
        QCOMPARE(answer.as<Summary>()->rows, 2);
        COMPARE_TEXT(firstDifference(bench.rows(table, cone), {{359.9, 0.0}, {0.1, 0.0}}), "");

        const TableRef moved = bench.edit(table, {CellEdit{"ra", 50, "0.2"}});
        QCOMPARE(bench.ask<Summary>(moved, SummaryRequest(), cone)->rows, 3);
    }

    void anyConeIsTheSameThroughTheIndex() {
        int served = 0;
        checkProperty(
            [&] {
                Workbench bench(asIfLarge);
                const SkyPosition centre = drawCentre();
                const double radius = std::pow(10, drawBetween(-7, 2.3));
                const TableRef table = drawField(centre, 4 * radius, 400);
                bench.answer(table, SkyIndexRequest{raAndDec});
                const std::string place = fmt::format("{}, {}", centre.longitude, centre.latitude);
                const std::string cone =
                    drawOneOf({fmt::format("separation(ra, dec, {}) <= {}", place, radius),
                               fmt::format("id > 9 and {} > separation({}, ra, dec)", radius, place)});
                const Answer answer = bench.answer(table, SummaryRequest(), cone);
                RC_ASSERT(answer.as<Summary>()->rows == std::ssize(bench.rows(table, cone)));
                served += answer.way == Answer::Way::Gathered && answer.rowsRead < 200 ? 1 : 0;
            },
            60);
        QCOMPARE_GT(served, 30);
    }
};

QTEST_GUILESS_MAIN(TestPairing)
#include "tst_pairing.moc"
