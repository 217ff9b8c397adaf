#include "core/sky/healpix.h"
#include "core/sky/sexagesimal.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"
#include "tests/support/workbench.h"

#include <erfa.h>

using namespace milliard;
using namespace milliard::test;

/// The expression language's functions of positions, against astropy and ERFA.
class TestSkyFunctions : public QObject {
    Q_OBJECT

    Folder m_folder;
    Workbench m_bench;
    TableRef m_stars;

    /// Of an expression over all stars, none of which may be null.
    double greatest(const std::string& expression) {
        const auto summary = m_bench.ask<Summary>(m_stars, SummaryRequest{{Expression::parse(expression)}});
        return summary->columns[0].count == summary->rows ? toDouble(summary->columns[0].max) : nullNumber;
    }

    /// In mas.
    double furthest(std::string_view ours, std::string_view theirs) {
        return greatest(fmt::format("3.6e6 * separation({}, {})", ours, theirs));
    }

private Q_SLOTS:
    void initTestCase() {
        COMPARE_TEXT(m_folder.python(R"(
import erfa, astropy.units as u
from astropy.coordinates import SkyCoord, FK4, BarycentricMeanEcliptic
random = np.random.default_rng(1)
ra = np.r_[0, 0, 0, 359.9999999, random.uniform(0, 360, 500)]
dec = np.r_[90, -90, 0, 0, np.degrees(np.arcsin(random.uniform(-1, 1, 500)))]
here = SkyCoord(ra, dec, unit='deg')
t = {'ra': ra, 'dec': dec}
def add(name, c):
    t[name + '1'], t[name + '2'] = c.spherical.lon.deg, c.spherical.lat.deg
add('gal', here.galactic)
add('ecl', here.transform_to(BarycentricMeanEcliptic()))
add('old', here.transform_to(FK4(equinox='B1950', obstime='B1950')))
far = 10 ** random.uniform(-7, np.log10(180), ra.size)
add('other', here.directional_offset_by(random.uniform(0, 360, ra.size) * u.deg, np.where(ra < 30, 180 - far, far) * u.deg))
r, d = np.radians([ra, dec])
t['angle'] = np.degrees(erfa.seps(r, d, np.radians(t['other1']), np.radians(t['other2'])))
t['pmra'], t['pmdec'] = random.normal(0, 3000, (2, ra.size))
motion = np.radians([t['pmra'] / np.cos(d), t['pmdec']]) / 3.6e6
t['later1'], t['later2'] = np.degrees(erfa.c2s(erfa.pmpx(r, d, *motion, 0, 0, 100, [0, 0, 0])))
np.savetxt('stars.csv', np.array(list(t.values())).T, delimiter=',', header=','.join(t), comments=''))"),
                     "");
        m_stars = m_bench.open(m_folder / "stars.csv");
    }

    void separationsAgreeWithErfaAtEveryAngle() {
        QCOMPARE_LT(greatest("abs(separation(ra, dec, other1, other2) - angle)"), 2e-13);
        QCOMPARE(greatest("separation(ra, dec, ra, dec)"), 0.0);
    }

    // Astropy reaches galactic coordinates by way of FK5, some 25 mas from Hipparcos's definition, which ERFA has.
    void framesAgreeWithAstropy() {
        QCOMPARE_LT(furthest("gal_l(ra, dec), gal_b(ra, dec)", "gal1, gal2"), 30);
        QCOMPARE_LT(furthest("ra_from_gal(gal1, gal2), dec_from_gal(gal1, gal2)", "ra, dec"), 30);
        QCOMPARE_LT(furthest("ecl_lon(ra, dec), ecl_lat(ra, dec)", "ecl1, ecl2"), 0.001);
        QCOMPARE_LT(furthest("ra_from_ecl(ecl1, ecl2), dec_from_ecl(ecl1, ecl2)", "ra, dec"), 0.001);
        QCOMPARE_LT(furthest("fk4_ra(ra, dec), fk4_dec(ra, dec)", "old1, old2"), 10);
        QCOMPARE_LT(furthest("ra_from_fk4(old1, old2), dec_from_fk4(old1, old2)", "ra, dec"), 10);
    }

    void properMotionsAgreeWithErfa() {
        QCOMPARE_LT(
            furthest("moved_ra(ra, dec, pmra, pmdec, 100), moved_dec(ra, dec, pmra, pmdec, 100)", "later1, later2"),
            0.001);
        QCOMPARE(furthest("moved_ra(ra, dec, null, pmdec, 100), moved_dec(ra, dec, pmra, null, 100)", "ra, dec"), 0.0);
    }

    void whatIsNoPositionGivesNull() {
        QueriedTable table(TableBuilder()
                               .add<double>("ra", {nullNumber, HUGE_VAL, 0, 0})
                               .add<double>("dec", {0, 0, 90.1, nullNumber})
                               .build());
        for (const char* call : {"separation(ra, dec, 0, 0)", "separation(0, 0, ra, dec)", "healpix(3, ra, dec)",
                                 "gal_l(ra, dec)", "dec_from_fk4(ra, dec)", "moved_ra(ra, dec, 1, 1, 1)"}) {
            COMPARE_TEXT(table.valuesOf(call), "null null null null");
        }
        VERIFY_CONTAINS(errorOf([&] { table.valuesOf("healpix(30, ra, dec)"); }), "from 0 to 29");
    }

    void healpixCellsAreNestedAndHoldTheirPositions() {
        QueriedTable table(TableBuilder()
                               .add<double>("ra", {45, 315, 0, -90, 135, 405, 1e300})
                               .add<double>("dec", {90, 45, 0, 0, -90, -45, 90})
                               .build());
        VERIFY_CONTAINS(table.valuesOf("healpix(0, ra, dec)"), "0 3 4 7 9 8 ");
        VERIFY_CONTAINS(table.valuesOf("healpix(1, ra, dec + 0)"), "3 15 ");
        QCOMPARE(greatest("abs(healpix(12, ra, dec) - floor(healpix(20, ra, dec) / 4 ^ 8))"), 0.0);
        for (const Row& star : m_bench.rows(m_stars)) {
            const SkyPosition place{toDouble(star[0]), toDouble(star[1])};
            QCOMPARE_LE(length(healpix::centreOf(healpix::cellOf(place)) - unitVector(place)), healpix::finestRadius);
        }
    }

    void healpixCellsAgreeWithStilts() {
        if (!isInstalled("stilts")) {
            QSKIP("STILTS is not installed");
        }
        // The first rows lie on corners of cells.
        COMPARE_TEXT(
            m_folder.run("stilts", {"tpipe", "in=stars.csv", "cmd=tail 500; addcol cell healpixNestIndex(20,ra,dec)",
                                    "out=cells.fits"}),
            "");
        const TableRef cells = m_bench.open(m_folder / "cells.fits");
        QCOMPARE(m_bench.ask<Summary>(cells, SummaryRequest(), "healpix(20, ra, dec) = cell")->rows, 500);
    }

    void sexagesimalTextCarriesAndKeepsItsSign() {
        COMPARE_TEXT(degreesText(10.9999999, 1), "+11:00:00.0");
        COMPARE_TEXT(degreesText(-0.5, 0), "-00:30:00");
        COMPARE_TEXT(degreesText(359.5, 9), "+359:30:00.000000000");
        COMPARE_TEXT(hoursText(359.9999999, 2), "00:00:00.00");
        COMPARE_TEXT(hoursText(-15.5, 1), "22:58:00.0");
        QCOMPARE(parseSexagesimal("−00:30:00"), -0.5);
        for (const Row& star : m_bench.rows(m_stars)) {
            char sign = 0;
            int fields[4];
            eraA2af(3, toDouble(star[1]) * degree, &sign, fields);
            COMPARE_TEXT(degreesText(toDouble(star[1]), 3),
                         fmt::format("{}{:02}:{:02}:{:02}.{:03}", sign, fields[0], fields[1], fields[2], fields[3]));
        }
    }
};

QTEST_GUILESS_MAIN(TestSkyFunctions)
#include "tst_sky_functions.moc"
