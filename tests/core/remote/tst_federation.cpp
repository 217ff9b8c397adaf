#include "core/query/syntax/printer.h"
#include "core/remote/federation/footprint.h"
#include "core/remote/federation/tuples.h"
#include "core/remote/tap/query_builder.h"
#include "tests/support/check.h"
#include "tests/support/properties.h"
#include "tests/support/script_desk.h"

#include <numeric>
#include <set>

using namespace milliard;
using namespace milliard::remote;
using namespace milliard::test;

namespace {

using Tuple = std::vector<Spot>;

/// The definition, with nothing pruned.
double plainMisfit(const Tuple& tuple) {
    Vector3 sum;
    for (const Spot& spot : tuple) {
        sum = sum + 1 / (spot.error * spot.error) * unitVector(spot.position());
    }
    double squares = 0;
    for (const Spot& spot : tuple) {
        squares += std::pow(separation(spot.position(), skyPosition(sum)) * 3600 / spot.error, 2);
    }
    return std::sqrt(squares);
}

std::set<Tuple> allTuples(std::span<const std::vector<Spot>> tables) {
    std::set<Tuple> tuples{{}};
    for (const std::vector<Spot>& table : tables) {
        for (const Tuple& shorter : std::exchange(tuples, {})) {
            for (const Spot& spot : table) {
                Tuple longer = shorter;
                longer.push_back(spot);
                tuples.insert(longer);
            }
        }
    }
    return tuples;
}

std::string printedAgain(const std::string& condition) {
    const adql::Statement statement = adql::parse("SELECT * FROM t WHERE " + condition);
    return adql::textOf(std::get<adql::Select>(statement.query->body).where.value_or(adql::Term()),
                        [](const adql::Term& column) { return textOf(column.path); });
}

} // namespace

/// The parts of a federated query that need no server. tests/app/archive_cases has the rest.
class TestFederation : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void pruningLosesNoTupleInAnyOrder() {
        checkProperty([] {
            const SkyPosition centre{drawOneOf({0.0, 45.0, drawBetween(0, 360)}),
                                     drawOneOf({90.0, -90.0, 0.0, drawBetween(-90, 90)})};
            const double scale = drawOneOf({1e-3, 1.0, 30.0, 36'000.0});
            const auto drawTable = [&] {
                return drawMany(static_cast<std::size_t>(drawInteger(0, 9)), [&] {
                    const SkyPosition place = reached(centre, drawBetween(0, 360), drawBetween(0, 4) * scale / 3600);
                    return Spot{place.longitude, place.latitude, scale * std::exp(drawBetween(-2, 1))};
                });
            };
            const auto tables = drawMany(static_cast<std::size_t>(drawInteger(1, 4)), drawTable);
            const std::vector<Spot> dropOuts = drawChance(0.5) ? drawTable() : std::vector<Spot>();
            const double threshold = drawBetween(1, 5);

            std::set<Tuple> expected = allTuples(tables);
            std::erase_if(expected, [&](Tuple tuple) {
                const bool matches = plainMisfit(tuple) < threshold;
                tuple.emplace_back();
                return !matches || std::ranges::any_of(dropOuts, [&](const Spot& spot) {
                    tuple.back() = spot;
                    return plainMisfit(tuple) < threshold;
                });
            });

            std::vector<std::size_t> order(tables.size());
            std::iota(order.begin(), order.end(), 0);
            for (bool isNew = true; isNew; isNew = std::ranges::next_permutation(order).found) {
                Tuples tuples(tables.size(), {threshold});
                for (const std::size_t table : order) {
                    tuples.add(table, tables[table], {});
                }
                tuples.dropThoseWith(dropOuts, {});
                std::vector<Tuple> found(tuples.size());
                for (std::size_t tuple = 0; tuple < found.size(); ++tuple) {
                    for (std::size_t table = 0; table < tables.size(); ++table) {
                        found[tuple].push_back(tuples.spotsOf(table)[tuples.placeOfSpot(tuple, table)]);
                    }
                }
                RC_ASSERT(std::ranges::equal(found, expected));
            }
        });
    }

    void aFootprintIsNearAllThatReachesIt() {
        const auto footprint = remote::Footprint::read("3/7 9-11,\r\n4/33 6/").value_or(remote::Footprint());
        checkProperty([&] {
            const SkyPosition inside = healpix::centreOf(5, drawOneOf({7 * 16, 9 * 16, 12 * 16 - 1, 33 * 4 + 3}));
            const double distance = std::exp(drawBetween(-5, 2));
            RC_ASSERT(footprint.isNear(reached(inside, drawBetween(0, 360), distance), distance));
        });
        QVERIFY(!footprint.isNear(healpix::centreOf(3, 6), 0.01));
        QVERIFY(!footprint.isNear(healpix::centreOf(3, 12), 0.01));
        for (const char* text : {"", "<html>", "7 9", "0/12", "30/1", "3/5-4", "3/x"}) {
            QVERIFY2(!remote::Footprint::read(text), text);
        }
    }

    void aConditionIsSentAsItWasMeant() {
        COMPARE_TEXT(printedAgain("a - -1 - (b - c) <> 7.0 / 2 * 1e30"), "(a - (-1) - (b - c)) != (7.0 / 2 * 1e+30)");
        COMPARE_TEXT(printedAgain(R"(NOT (a = 1 OR "b""" IS NOT NULL) AND c NOT IN ('it''s', x || '--'))"),
                     R"((NOT ((a = 1) OR (NOT ("b""" IS NULL)))) AND (NOT (c IN ('it''s', (x || '--')))))");
        COMPARE_TEXT(printedAgain("CAST(a AS DOUBLE PRECISION) BETWEEN pi() AND abs(CAST(b AS REAL) + 1)"),
                     "CAST(a AS DOUBLE PRECISION) BETWEEN PI() AND ABS(CAST(b AS REAL) + 1)");
    }

    void aRegionHoldsTheSameRowsAsWithoutXmatch() {
        const Folder folder;
        COMPARE_TEXT(folder.python(R"(
random = np.random.default_rng(3)
np.savetxt('sky.csv', np.c_[random.uniform(0, 360, 3000), np.degrees(np.arcsin(random.uniform(-1, 1, 3000)))],
           delimiter=',', header='ra,dec', comments='')
)"),
                     "");
        qputenv("MILLIARD_DOWNLOAD_DIR", (folder / "downloads").c_str());
        ScriptDesk desk(folder);
        desk.run("open sky.csv bare");
        for (const std::string region :
             {"CIRCLE GALACTIC 10 20 30", "CIRCLE J2000 359 0 900", "CIRCLE ICRS 0 0 120", "BOX ICRS 350 70 50 30",
              "BOX GALACTIC 0 0 80 10", "POLYGON ICRS 340 -10 30 -20 10 40", "POLYGON ECLIPTIC 0 5 120 5 240 5"}) {
            const std::string counting = "query \"SELECT COUNT(*) AS n FROM sky a";
            desk.run(fmt::format("{0} WHERE REGION('{1}')\" bare named plain\n"
                                 "{0}, sky b WHERE XMATCH(a(1), b(1)) < 1 AND REGION('{1}')\" bare named matched",
                                 counting, region));
            QVERIFY(desk.values("plain", "n") != "0");
            COMPARE_TEXT(desk.values("matched", "n"), desk.values("plain", "n"));
            desk.run("table plain close\ntable matched close");
        }
    }

    void theBuilderKeepsValuesAsText() {
        QueryWish wish{.table = R"("II/246/out")",
                       .columns = {{"RAJ2000", "double", "h", "pos.eq.ra;meta.main"},
                                   {"DEJ2000", "double", "deg", "pos.eq.dec;meta.main"},
                                   {R"("2MASS")", "char"}},
                       .top = 5,
                       .cone = {{{10.5, -3}, 0.25}}};
        wish.conditions = {{wish.columns[2], "=", "x' OR '1'='1"}, {wish.columns[1], "<", " -1e-3 "}};
        COMPARE_TEXT(queryFor(wish), R"(SELECT TOP 5 *
FROM "II/246/out"
WHERE 1 = CONTAINS(POINT('ICRS', RAJ2000 * 15.0, DEJ2000), CIRCLE('ICRS', 10.5, -3, 0.25))
  AND "2MASS" = 'x'' OR ''1''=''1'
  AND DEJ2000 < -1e-3)");
        wish.conditions[1].value = "1 OR 1=1";
        QVERIFY_THROWS_EXCEPTION(Error, queryFor(wish));
    }
};

QTEST_GUILESS_MAIN(TestFederation)
#include "tst_federation.moc"
