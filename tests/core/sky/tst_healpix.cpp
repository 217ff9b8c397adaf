#include "core/document/first_views.h"
#include "core/document/healpix_map.h"
#include "core/expr/in_sky_polygon.h"
#include "core/select/region.h"
#include "core/sky/healpix.h"
#include "tests/support/check.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/script_desk.h"
#include "tests/support/tables.h"

#include <random>

using namespace milliard;
using namespace milliard::test;

/// HEALPix cells and regions of the sky, against healpy and numpy.
class TestHealpix : public QObject {
    Q_OBJECT

    Folder m_folder;

    /// How many rows of the file meet a condition.
    std::int64_t countOf(const char* file, const std::string& condition) {
        return QueriedTable(m_folder.open(file), ScanShape{}).ask<Summary>(SummaryRequest(), condition).rows;
    }

    /// On positions about the outline, of which some lie far from it, turns away, or off the sky.
    template <class T>
    static void checkStencil(const SkyPolygon& polygon, SkyPosition centre, double radius) {
        std::vector<T> longitudes{0, 360, -360, 5, 5, nullValue<T>(), 5, std::numeric_limits<T>::infinity()};
        std::vector<T> latitudes{90, -90, 0, 90.5, -91, 5, nullValue<T>(), 5};
        std::mt19937 random(1);
        std::uniform_real_distribution share;
        for (int row = 0; row < 5000; ++row) {
            const double distance = (row % 7 == 0 ? 180 : 1.3 * radius) * share(random);
            const SkyPosition at = reached(centre, 360 * share(random), distance);
            longitudes.push_back(static_cast<T>(at.longitude + 360 * (row % 4 - 2)));
            latitudes.push_back(static_cast<T>(at.latitude));
        }
        ChunkBuffer buffer;
        const Chunk verdicts = testPositions(SkyStencil(polygon), Chunk::of(std::span(longitudes)),
                                             Chunk::of(std::span(latitudes)), buffer);
        for (std::size_t row = 0; row < verdicts.size; ++row) {
            const SkyPosition position{longitudes[row], latitudes[row]};
            RC_ASSERT(verdicts.isNull(row) == !isOnSky(position));
            if (isOnSky(position)) {
                const Point point = polygon.pointOf(unitVector(position));
                const bool isEnclosed = polygon.onPlane().bounds().contains(point) && polygon.onPlane().contains(point);
                RC_ASSERT((verdicts.values<std::uint8_t>()[row] == 1) == (isEnclosed != polygon.isInsideOut()));
            }
        }
    }

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void initTestCase() {
        COMPARE_TEXT(m_folder.python(R"(
import healpy as hp
from astropy.table import Table
random = np.random.default_rng(1)
ra = np.r_[10, 200, -30.5, 725.25, 359.9999999, random.uniform(0, 360, 20000)]
dec = np.r_[90, -90, 12.3, -70.1, 1e-3, np.degrees(np.arcsin(random.uniform(-1, 1, 20000)))]
dec[5:505] = np.sign(dec[5:505]) * (90 - 10 ** random.uniform(-4, 0, 500))
t = Table({'ra': ra, 'dec': dec, 'ra32': ra.astype('f4'), 'dec32': dec.astype('f4'), 'mag': random.normal(15, 2, ra.size)})
for order in (0, 6, 13, 22):
    t[f'cell{order}'] = hp.ang2pix(2**order, ra, dec, True, True)
    t[f'single{order}'] = hp.ang2pix(2**order, t['ra32'].astype(float), t['dec32'].astype(float), True, True)
t['ring'] = hp.nest2ring(2**13, t['cell13'])
t['lon'], t['lat'] = hp.pix2ang(2**13, t['cell13'], True, True)
t['x'], t['y'], t['face'] = hp.pix2xyf(2**13, t['cell13'], True)
t.write('stars.fits'))"),
                     "");
    }

    void cellsAreHealpys() {
        for (const int order : {0, 6, 13, 22}) {
            QCOMPARE(countOf("stars.fits", fmt::format("healpix({0}, ra, dec) == cell{0}", order)), 20'005);
            QCOMPARE(countOf("stars.fits", fmt::format("healpix({0}, ra32, dec32) == single{0}", order)), 20'005);
        }
        QCOMPARE(countOf("stars.fits", "ring_to_nested(13, ring) == cell13"), 20'005);
        QCOMPARE(
            countOf("stars.fits", "separation(healpix_lon(13, cell13), healpix_lat(13, cell13), lon, lat) < 1e-10"),
            20'005);
        QCOMPARE(countOf("stars.fits", "healpix_lon(2, cell13 + 192) is null"), 20'005);
    }

    void theSheetLaysOutHealpysFaces() {
        QCOMPARE(countOf("stars.fits", "floor(8192 * healpix_x(ra, dec)) == 8192 * (face % 4) + x and floor(8192 * "
                                       "healpix_y(ra, dec)) == 8192 * floor(face / 4) + y"),
                 20'005);
        checkProperty([] {
            const Point place{drawBetween(0, 4), drawBetween(0, 3)};
            const Vector3 direction = healpix::directionAt(place);
            RC_ASSERT(healpix::cellOf(skyPosition(direction)) >> 20 == healpix::cellAt(place) >> 20);
            RC_ASSERT(std::hypot(healpix::sheetPlaceOf(direction).x - place.x,
                                 healpix::sheetPlaceOf(direction).y - place.y) < 1e-12);
        });
    }

    void healpyReadsAnExportedMap() {
        ScriptDesk desk(m_folder);
        desk.run("open stars.fits bare\nsky\nhealpix counts.fits order 6 force\nselect bright mag < 14\nsky x ra y dec "
                 "stat mean(mag)\nhealpix means.fits order 6 of bright force");
        COMPARE_TEXT(m_folder.python(R"(
import healpy as hp
t = fits.getdata('stars.fits')
counts, header = hp.read_map('counts.fits', h=True)
print(np.array_equal(counts, np.bincount(hp.nest2ring(64, t['cell6']), minlength=49152)), dict(header)['COORDSYS'])
t = t[t['mag'] < 14]
rows, sums = (np.bincount(t['cell6'], weights, 49152) for weights in (None, t['mag']))
print(np.allclose(hp.read_map('means.fits', nest=True), np.where(rows > 0, sums / np.maximum(rows, 1), hp.UNSEEN))))"),
                     "True C\nTrue\n");
    }

    // The reference sums the angles that the edges take up as seen from each star.
    void polygonsCrossTheSeamAndThePoles() {
        const std::vector<std::string> outlines{"350, -10, 15, -12, 5, 0, 20, 14, 345, 9",
                                                "0, 70, 100, 60, 170, 80, 260, 65", "30, -80, 200, -75, 120, -50",
                                                "0, 5, 60, 40, 120, 3, 180, 30, 240, 8, 300, 45"};
        for (const std::string& outline : outlines) {
            const std::string expected = m_folder.python(fmt::format(R"(
import healpy as hp
t = fits.getdata('stars.fits')
stars = hp.ang2vec(t['ra'], t['dec'], True)
corners = hp.ang2vec(*np.reshape([{}], (-1, 2)).T, True)
turn = sum(np.arctan2(stars @ np.cross(a, b), a @ b - (stars @ a) * (stars @ b)) for a, b in zip(corners, np.roll(corners, 1, 0)))
print(np.sum((abs(turn) > 3) & (stars @ corners.sum(0) > 0)), end=''))",
                                                                     outline));
            COMPARE_TEXT(std::to_string(countOf("stars.fits", "in_sky_polygon(ra, dec, [" + outline + "])")), expected);
        }
    }

    void theStencilChangesNoVerdict() {
        checkProperty(
            [] {
                const SkyPosition centre{drawOneOf({0.0, 359.9, drawBetween(0, 360)}),
                                         drawOneOf({90.0, -86.5, 0.0, drawBetween(-90, 90)})};
                const double radius = drawOneOf({1e-4, 0.01, 0.3, 3.0, 40.0, 130.0});
                std::vector<SkyPosition> corners;
                for (int bearing = 0; bearing < 360; bearing += 40) {
                    corners.push_back(reached(centre, bearing, drawBetween(0.4, 1) * radius));
                }
                const SkyPolygon polygon(corners);
                checkStencil<float>(polygon, centre, radius);
                checkStencil<double>(polygon, centre, radius);
            },
            60);
    }

    void theIndexOfTheSheetGivesWhatAScanDoes() {
        QueriedTable sky(asIfLarge, m_folder.open("stars.fits"));
        const ViewSettings view = *usualSkyView(sky.scope());
        sky.watch(GridRequest{sheetAxes(view, sky.scope(), 6, {{0, 4}, {0, 3}})});
        const GridRequest zoomed{sheetAxes(view, sky.scope(), 11, {{1.9, 2}, {0.9, 1}})};
        const Answer answer = sky.watch(zoomed);
        QCOMPARE(answer.way, Answer::Way::Index);
        QVERIFY(answer.as<Grid>()->inside > 50 && sky.matchesScan(answer, zoomed));

        const GridRequest magnitudes{{{sky.resolved("mag"), EvenBins{5, 25, 20}}}};
        int narrowed = 0;
        checkProperty(
            [&] {
                const SkyPosition centre{drawOneOf({0.0, 45.0, drawBetween(0, 360)}),
                                         drawOneOf({90.0, -89.0, 41.8, drawBetween(-90, 90)})};
                const double radius = drawBetween(1, 25);
                std::vector<Point> corners;
                for (int bearing = 0; bearing < 360; bearing += 60) {
                    corners.push_back(asPoint(reached(centre, bearing, drawBetween(0.3, 1) * radius)));
                }
                const Region region = drawChance(0.5)
                                          ? Region::cone(view.x.expression, view.y.expression, asPoint(centre), radius)
                                          : Region::skyPolygon(view.x.expression, view.y.expression, corners);
                const std::string where = region.condition().text();
                const Answer chosen = sky.engine().await(sky.query(magnitudes, where));
                RC_ASSERT(sky.matchesScan(chosen, magnitudes, where));
                narrowed += chosen.way == Answer::Way::Gathered && chosen.rowsRead < 10'000 ? 1 : 0;
            },
            40);
        QCOMPARE_GE(narrowed, 35);
    }
};

QTEST_GUILESS_MAIN(TestHealpix)
#include "tst_healpix.moc"
